package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/removal"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var env = suite.New(suite.Options{})

func TestStoredFormats(t *testing.T) {
	if len(releases()) == 0 {
		t.Fatal("testdata has no fixture")
	}
	suite.Run(t, "Stored formats")
}

func releases() (entries []TableEntry) {
	paths, _ := filepath.Glob("testdata/*.yaml") // The pattern is well formed.
	for _, path := range paths {
		entries = append(entries, Entry(path, path))
	}
	return entries
}

func load(path string) []unstructured.Unstructured {
	GinkgoHelper()
	var list unstructured.UnstructuredList
	Expect(list.UnmarshalJSON(suite.Must(yaml.YAMLToJSON(suite.Must(os.ReadFile(path)))))).To(Succeed())
	return list.Items
}

// restore stores the objects with their status, and refuses any field that today's schema does not know.
// A new object has a new UID, so the records that name one are made to follow.
func restore(ctx context.Context, objects []unstructured.Unstructured) {
	GinkgoHelper()
	strict := client.WithFieldValidation(env.Client, "Strict")
	var uids []string
	for _, saved := range objects {
		object := &unstructured.Unstructured{}
		Expect(object.UnmarshalJSON([]byte(strings.NewReplacer(uids...).Replace(string(suite.Must(saved.MarshalJSON())))))).To(Succeed())
		if object.GetNamespace() == shop {
			object.SetNamespace(env.Namespace)
		}
		status := object.Object["status"]
		delete(object.Object, "status") // A Deployment's has fields that older servers do not know.
		object.SetUID("")
		Expect(client.IgnoreNotFound(env.Client.Delete(ctx, object))).To(Succeed())
		Expect(strict.Create(ctx, object)).To(Succeed())
		uids = append(uids, string(saved.GetUID()), string(object.GetUID()))
		if object.GroupVersionKind().Group == v1alpha1.GroupVersion.Group {
			object.Object["status"] = status
			Expect(strict.Status().Update(ctx, object)).To(Succeed())
		}
	}
}

// live reads a restored object as today's Go type.
func live(ctx context.Context, saved unstructured.Unstructured) client.Object {
	GinkgoHelper()
	object, key := suite.Must(env.Client.Scheme().New(saved.GroupVersionKind())).(client.Object), client.ObjectKeyFromObject(&saved)
	if key.Namespace == shop {
		key.Namespace = env.Namespace
	}
	Expect(env.Client.Get(ctx, key, object)).To(Succeed())
	return object
}

// reread passes each of our annotations, and the ages, through its reader. It returns them as stored, and as written again.
func reread(object client.Object) (stored, rewritten map[string]string) {
	GinkgoHelper()
	stored, rewritten = map[string]string{}, map[string]string{}
	note := func(annotation string, read any) {
		if text, found := object.GetAnnotations()[annotation]; found {
			stored[annotation], rewritten[annotation] = text, string(suite.Must(json.Marshal(read)))
		}
	}
	switch o := object.(type) {
	case *corev1.Node:
		node := rollout.ReadNode(ledger.Read(o))
		note(v1alpha1.LedgerAnnotation, node.Ledger)
		note(v1alpha1.MaintainedAnnotation, node.Records)
	case *v1alpha1.NodeTaintLease:
		if o.Labels[v1alpha1.WindowLabel] != "" {
			note(v1alpha1.TurnAnnotation, suite.Must(rollout.ReadTurn(o)).State)
		}
	case *appsv1.Deployment:
		note(v1alpha1.RemovedTolerationsAnnotation, suite.Must(removal.Read(o)))
	case *corev1.ConfigMap:
		stored[o.Name], rewritten[o.Name] = unzip(o.BinaryData["ages.json.gz"]), string(suite.Must(json.Marshal(suite.Must(ages.Decode(o)))))
	}
	return stored, rewritten
}

func unzip(packed []byte) string {
	return string(suite.Must(io.ReadAll(suite.Must(gzip.NewReader(bytes.NewReader(packed))))))
}

var _ = DescribeTableSubtree("What a release has stored", func(path string) {
	var objects []unstructured.Unstructured
	BeforeEach(func(ctx SpecContext) {
		Expect(env.Operator.Stop(ctx)).To(Succeed())
		objects = load(path)
		restore(ctx, objects)
	})

	It("passes through the API server and today's types with no field lost", func(ctx SpecContext) {
		kinds := map[string]bool{}
		for _, saved := range objects {
			if saved.GroupVersionKind().Group == v1alpha1.GroupVersion.Group {
				read := suite.Must(runtime.DefaultUnstructuredConverter.ToUnstructured(live(ctx, saved)))
				Expect(saved.Object["status"]).To(HaveKey("conditions"), saved.GetName())
				Expect(read["spec"]).To(BeComparableTo(saved.Object["spec"]), saved.GetName())
				Expect(read["status"]).To(BeComparableTo(saved.Object["status"]), saved.GetName())
				kinds[saved.GetKind()] = true
			}
		}
		Expect(kinds).To(HaveLen(4))
	})

	It("has ledgers, turns, records and ages that are read whole", func(ctx SpecContext) {
		formats := map[string]bool{}
		for _, saved := range objects {
			stored, rewritten := reread(live(ctx, saved))
			for format, text := range stored {
				Expect(rewritten[format]).To(MatchJSON(text), "%s of %s", format, saved.GetName())
				formats[format] = true
			}
		}
		Expect(formats).To(HaveLen(5))
	})

	It("is taken over by today's operator, which finishes the roll and releases what is its own", func(ctx SpecContext) {
		nodes := env.RecordNodes(ctx)
		patch := fixture.Window("patch", nil, "")
		Expect(env.Operator.Start(ctx)).To(Succeed())
		env.EditLease(ctx, fixture.Lease("patch-"+workingNode), fixture.LeaseAnnotation(v1alpha1.DoneAnnotation, "true"))
		Eventually(ctx, suite.Live(env, patch)).Should(And(suite.InPhase(v1alpha1.WindowCompleted), HaveField("Status.Nodes.Done", BeEquivalentTo(2))))
		Expect(nodes.Of(doneNode)).To(HaveEach(HaveField("Object.Spec.Unschedulable", false)))
		Expect(nodes.Of("worker-1")).To(HaveEach(Satisfy(func(c fixture.Change[*corev1.Node]) bool { return fixture.HasTaint(c.Object, "disk=bad:NoExecute") })))

		Expect(env.Client.DeleteAllOf(ctx, &v1alpha1.NodeTaintLease{})).To(Succeed())
		for _, node := range []string{"worker-2", "worker-3", workingNode} {
			Eventually(ctx, env.Node(node)).Should(suite.Untouched())
		}
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf(foreignTaint, corev1.TaintNodeUnschedulable+":NoSchedule"))
		Expect(env.Node("worker-1")(ctx)).To(HaveField("Spec.Unschedulable", true))
	})
}, releases())
