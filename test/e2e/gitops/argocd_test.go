package gitops_test

import (
	"context"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var argoSettings map[string]string

// healthScript finds a kind's script where Argo CD does: in argocd-cm, once config/argocd has been added to it.
func healthScript(ctx context.Context, kind string) string {
	if argoSettings == nil {
		dir := GinkgoT().TempDir()
		component := suite.Must(filepath.Rel(dir, filepath.Join(suite.Must(cluster.Root()), "config", "argocd")))
		for name, text := range map[string]string{
			"kustomization.yaml": "namespace: argocd\nresources: [cm.yaml]\ncomponents: [" + component + "]",
			"cm.yaml":            "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {url: kept}}",
		} {
			Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
		}
		var settings corev1.ConfigMap
		Expect(yaml.Unmarshal([]byte(suite.Must(env.Kubectl(ctx, "kustomize", dir))), &settings)).To(Succeed())
		Expect(settings).To(And(HaveField("Name", "argocd-cm"), HaveField("Data", HaveKey("url"))))
		argoSettings = settings.Data
	}
	return argoSettings["resource.customizations.health.taintkeeper.io_"+kind]
}

// argoHealth runs the script in the interpreter that Argo CD uses, and like it without the string library.
func argoHealth(ctx context.Context, object *unstructured.Unstructured) string {
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, object.Object))
	Expect(state.DoString(healthScript(ctx, object.GetKind()))).To(Succeed())
	result := state.Get(-1)
	Expect(lua.LVAsString(state.GetField(result, "message"))).NotTo(BeEmpty())
	return lua.LVAsString(state.GetField(result, "status"))
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch typed := value.(type) {
	case string:
		return lua.LString(typed)
	case bool:
		return lua.LBool(typed)
	case int64:
		return lua.LNumber(typed)
	case []any:
		for _, item := range typed {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, field := range typed {
			table.RawSetString(key, toLua(state, field))
		}
	default:
		return lua.LNil
	}
	return table
}
