package pool

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// KubernetesKeyPrefixes begin the taint keys that Kubernetes sets, and tolerates on pods' behalf. None can be exclusive.
var KubernetesKeyPrefixes = []string{"node.kubernetes.io/", "node.cloudprovider.kubernetes.io/"}

// Policy is a TolerationPolicy with its selectors parsed. The object is shared: do not change it.
type Policy struct {
	*v1alpha1.TolerationPolicy

	// Denying is true when the policy says Deny, and has been vetted as it is now written.
	Denying bool
	// ToExempt are the namespaces whose DaemonSets hold a Deny back, once Set.Vet has looked.
	ToExempt []string

	// standing is the remnant of a Deny whose edit has not passed vetting, or nil.
	standing *Policy

	namespaces, pods, nodes labels.Selector
}

func parse(object *v1alpha1.TolerationPolicy) (*Policy, error) {
	spec := &object.Spec
	policy := &Policy{TolerationPolicy: object, pods: labels.Everything(), nodes: labels.Nothing()}
	var err error
	if policy.namespaces, err = parseSelector("spec.namespaceSelector", &spec.NamespaceSelector); err != nil {
		return nil, err
	}
	if spec.PodSelector != nil {
		if policy.pods, err = parseSelector("spec.podSelector", spec.PodSelector); err != nil {
			return nil, err
		}
	}
	if spec.Placement != nil {
		if policy.nodes, err = parseSelector("spec.placement.nodeSelector", &spec.Placement.NodeSelector); err != nil {
			return nil, err
		}
	}
	if spec.Exclusive != nil && slices.ContainsFunc(spec.Tolerations, hasKubernetesKey) {
		return nil, errors.New("spec.exclusive: Kubernetes' own keys cannot be exclusive")
	}
	policy.recall()
	return policy, nil
}

func parseSelector(field string, selector *v1alpha1.Selector) (labels.Selector, error) {
	parsed, err := selector.Parse()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", field, err)
	}
	if parsed.Empty() {
		return nil, fmt.Errorf("%s: an empty selector would match everything", field)
	}
	return parsed, nil
}

func hasKubernetesKey(t v1alpha1.Toleration) bool {
	return slices.ContainsFunc(KubernetesKeyPrefixes, func(prefix string) bool { return strings.HasPrefix(string(t.Key), prefix) })
}

// Places reports whether the node is one that the policy's placement picks. Without a placement, none is.
func (p *Policy) Places(node *corev1.Node) bool { return p.nodes.Matches(labels.Set(node.Labels)) }

// Requires reports whether members must run on the placement's nodes.
func (p *Policy) Requires() bool {
	return p.Spec.Placement != nil && p.Spec.Placement.Mode != v1alpha1.PlacementPreferred
}

// Fails reports whether members are refused while the webhook cannot be reached.
func (p *Policy) Fails() bool {
	return p.Spec.FailurePolicy == v1alpha1.FailureFail || p.Spec.FailurePolicy == "" && p.Requires()
}

// WantsDeny reports whether the spec asks for outsiders to be refused.
func (p *Policy) WantsDeny() bool {
	return p.Spec.Exclusive != nil && p.Spec.Exclusive.Action != v1alpha1.ExclusiveWarn
}

// Exemptions returns the namespaces that may tolerate the policy's taints without being members.
func (p *Policy) Exemptions() []string {
	if p.Spec.Exclusive == nil {
		return nil
	}
	return p.Spec.Exclusive.ExemptNamespaces
}

// terms spells out members, taints and exemptions: all of a policy that reaches the API server's admission objects.
func (p *Policy) terms() string {
	return fmt.Sprintln(p.namespaces, "|", p.pods, p.Spec.ServiceAccountNames, p.Reaches(), p.Exemptions())
}

func (p *Policy) selects(pod *corev1.Pod, namespace labels.Set) bool {
	accounts := p.Spec.ServiceAccountNames
	return p.namespaces.Matches(namespace) && p.pods.Matches(labels.Set(pod.Labels)) &&
		(len(accounts) == 0 || slices.Contains(accounts, cmp.Or(pod.Spec.ServiceAccountName, "default")))
}

// Digest returns a short name for some content.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}
