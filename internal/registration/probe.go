package registration

import (
	"encoding/json"
	"regexp"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/pool"
)

// A stored object is not yet in force: the API server loads it a moment later, and may be unable to call us.
// So each one also answers a probe, which is a dry run on a TolerationPolicy's status, with a token for its content.
// That needs no right to create pods.

const (
	tokenPrefix = "taintkeeper-revision-"
	isProbe     = "request.?dryRun.orValue(false)"
)

var tokenPattern = regexp.MustCompile(tokenPrefix + "[0-9a-f]+")

// Tokens returns the tokens in an answer to the probe.
func Tokens(answer string) sets.Set[string] {
	return sets.New(tokenPattern.FindAllString(answer, -1)...)
}

func token[Content []admissionv1.MutatingWebhook | admissionv1.ValidatingAdmissionPolicySpec](name string, content Content) string {
	encoded, err := json.Marshal(content)
	utilruntime.Must(err)
	return tokenPrefix + pool.Digest(append(encoded, name...))
}

func probeRule() admissionv1.RuleWithOperations {
	probe := rule([]string{"tolerationpolicies/status"}, admissionv1.Update)
	probe.APIGroups, probe.APIVersions = []string{v1alpha1.GroupVersion.Group}, []string{v1alpha1.GroupVersion.Version}
	return probe
}

// rule matches core resources. Like all that this package builds, it spells out what the API server would default,
// so that a stored object can be compared with it.
func rule(resources []string, operations ...admissionv1.OperationType) admissionv1.RuleWithOperations {
	return admissionv1.RuleWithOperations{
		Operations: operations,
		APIGroups:  []string{""}, APIVersions: []string{"v1"}, Resources: resources, Scope: new(admissionv1.AllScopes),
	}
}
