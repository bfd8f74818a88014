package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	bundles "github.com/operator-framework/api/pkg/manifests"
	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/api/pkg/validation"
	interfaces "github.com/operator-framework/api/pkg/validation/interfaces"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

const root = "../.."

// complaints runs every validator that needs no network, and counts a warning as much as an error.
func complaints(bundle *bundles.Bundle) []string {
	validators := append(interfaces.Validators{
		validation.OperatorHubV2Validator, validation.StandardCapabilitiesValidator, validation.StandardCategoriesValidator,
		validation.GoodPracticesValidator, validation.ObjectValidator, validation.AlphaDeprecatedAPIsValidator,
	}, validation.DefaultBundleValidators...)
	var found []string
	for _, result := range validators.Validate(bundle.ObjectsToValidate()...) {
		for _, problem := range append(result.Errors, result.Warnings...) {
			found = append(found, problem.Error())
		}
	}
	return found
}

func loadBundle(g Gomega, dir string) *bundles.Bundle {
	bundle, err := bundles.GetBundleFromDir(filepath.Join(dir, "bundle"))
	g.Expect(err).NotTo(HaveOccurred())
	return bundle
}

func generatedBundle(t *testing.T) *bundles.Bundle {
	g, dir := NewWithT(t), t.TempDir()
	all, err := generated(root)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(all.write(dir)).To(Succeed())
	return loadBundle(g, dir)
}

func TestBundlePassesTheOperatorFrameworksValidators(t *testing.T) {
	g, bundle := NewWithT(t), generatedBundle(t)
	g.Expect(complaints(bundle)).To(BeEmpty())

	bundle.CSV.Spec.Provider.Name = ""
	bundle.CSV.Spec.CustomResourceDefinitions.Owned[0].Description = ""
	g.Expect(complaints(bundle)).To(ContainElements(ContainSubstring("Provider.Name"), ContainSubstring("empty description")))
}

func TestBundleNamesNoNamespaceAndGetsNoClusterWideSecretsOrJobs(t *testing.T) {
	g, bundle := NewWithT(t), generatedBundle(t)
	for _, object := range bundle.Objects {
		g.Expect(object.GetNamespace()).To(BeEmpty(), object.GetName())
	}
	strategy := bundle.CSV.Spec.InstallStrategy.StrategySpec
	g.Expect(strategy.Permissions).To(BeEmpty(), "OLM would widen these to the whole cluster")
	for _, rule := range strategy.ClusterPermissions[0].Rules {
		g.Expect(rule.Resources).NotTo(ContainElement(BeElementOf("secrets", "*")))
		if rule.APIGroups[0] == "batch" || rule.APIGroups[0] == "apps" {
			g.Expect(rule.Verbs).To(HaveEach(BeElementOf("get", "list", "watch")))
		}
	}
}

func TestBundleTellsTheConsoleAboutEveryKind(t *testing.T) {
	g, bundle := NewWithT(t), generatedBundle(t)
	for feature := range strings.FieldsSeq("disconnected fips-compliant proxy-aware tls-profiles token-auth-aws token-auth-azure token-auth-gcp") {
		g.Expect(bundle.CSV.Annotations).To(HaveKeyWithValue("features.operators.openshift.io/"+feature, "false"))
	}
	var examples []metav1.TypeMeta
	g.Expect(json.Unmarshal([]byte(bundle.CSV.Annotations["alm-examples"]), &examples)).To(Succeed())
	owned := bundle.CSV.Spec.CustomResourceDefinitions.Owned
	g.Expect(owned).To(HaveLen(4))
	var descriptors []olm.SpecDescriptor
	for _, crd := range owned {
		g.Expect(examples).To(ContainElement(HaveField("Kind", crd.Kind)))
		g.Expect(crd.StatusDescriptors).To(ContainElement(HaveField("Path", "conditions")))
		descriptors = append(descriptors, crd.SpecDescriptors...)
	}
	g.Expect(descriptors).To(ContainElements(
		And(HaveField("Path", "cordon"), HaveField("XDescriptors", ConsistOf(consoleWidget+"booleanSwitch"))),
		And(HaveField("Path", "work.doneWhen"), HaveField("DisplayName", "Done When"),
			HaveField("XDescriptors", ContainElement(consoleWidget+"select:Rebooted"))),
	))
}

func TestBundleRefusesAKindThatOLMCannotInstall(t *testing.T) {
	g := NewWithT(t)
	s, err := load(root)
	g.Expect(err).NotTo(HaveOccurred())
	s.objects = append(s.objects, kyaml.MustParse("kind: NetworkPolicy\nmetadata: {name: closed}"))
	_, err = newBundle(s, release{}, "image", nil)
	g.Expect(err).To(MatchError(ContainSubstring("NetworkPolicy closed")))
}

func TestGeneratingTwiceGivesTheSameFiles(t *testing.T) {
	g := NewWithT(t)
	first, err := generated(root)
	g.Expect(err).NotTo(HaveOccurred())
	second, err := generated(root)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(second.checksums())).To(Equal(string(first.checksums())))
	for name, content := range first {
		g.Expect(string(content)).NotTo(MatchRegexp(`runAsUser|runAsGroup|fsGroup`), name)
	}
}

func TestReferenceListsNestedFieldsWithTheirLimits(t *testing.T) {
	g := NewWithT(t)
	s, err := load(root)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(apiReference(s.crds))).To(And(
		ContainSubstring("| `owner` | string | required, at most 253 characters | Owner is the team or person to ask. |"),
		ContainSubstring("| `taints[].effect` | `NoSchedule`, `PreferNoSchedule`, `NoExecute` | required |"),
		ContainSubstring(`"0 22 \* \* SAT"`),
	))
}
