package plugin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/gitops"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
)

// kind is what an argument can name.
type kind struct {
	word    string
	aliases []string
	api     schema.GroupVersionKind
}

var (
	leaseKind  = &kind{"lease", []string{"leases", "ntl", "nodetaintlease", "nodetaintleases"}, v1alpha1.GroupVersion.WithKind("NodeTaintLease")}
	windowKind = &kind{"window", []string{"windows", "mw", "maintenancewindow", "maintenancewindows"}, v1alpha1.GroupVersion.WithKind("MaintenanceWindow")}
	nodeKind   = &kind{"node", []string{"nodes", "no"}, corev1.SchemeGroupVersion.WithKind("Node")}
	podKind    = &kind{"pod", []string{"pods", "po"}, corev1.SchemeGroupVersion.WithKind("Pod")}
)

// kindOf tells a window from a lease.
func kindOf(object client.Object) *kind {
	if _, isWindow := object.(*v1alpha1.MaintenanceWindow); isWindow {
		return windowKind
	}
	return leaseKind
}

// reference names a lease or a window as an argument would.
func reference(object client.Object) string { return kindOf(object).word + "/" + object.GetName() }

// resolve reads NAME or KIND/NAME, and returns the object. A bare name must be of only one of the kinds.
func (a *app) resolve(ctx context.Context, arg string, kinds ...*kind) (client.Object, error) {
	kinds, name, err := narrow(arg, kinds)
	if err != nil {
		return nil, err
	}
	var found []client.Object
	var words []string
	var denied error
	for _, k := range kinds {
		switch object, err := a.get(ctx, k, name); {
		case err == nil:
			found, words = append(found, object), append(words, k.word+"/"+name)
		case apierrors.IsForbidden(err):
			denied = err
		case !apierrors.IsNotFound(err):
			return nil, err
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("%q is ambiguous; write %s", name, strings.Join(words, " or "))
	case denied != nil:
		return nil, denied
	}
	return nil, a.notFound(ctx, name, kinds)
}

func narrow(arg string, kinds []*kind) ([]*kind, string, error) {
	prefix, name, qualified := strings.Cut(arg, "/")
	if !qualified && arg != "" {
		return kinds, arg, nil
	}
	prefix = strings.TrimSuffix(strings.ToLower(prefix), "."+v1alpha1.GroupVersion.Group)
	var forms []string
	for _, k := range kinds {
		if name != "" && (prefix == k.word || slices.Contains(k.aliases, prefix)) {
			return []*kind{k}, name, nil
		}
		forms = append(forms, k.word+"/NAME")
	}
	return nil, "", fmt.Errorf("cannot take %q here; write %s", arg, strings.Join(forms, " or "))
}

func (a *app) namespace() string {
	namespace, _, _ := a.flags.ToRawKubeConfigLoader().Namespace() // It fails only where connecting does.
	return namespace
}

func (a *app) get(ctx context.Context, k *kind, name string) (client.Object, error) {
	blank, err := a.client.Scheme().New(k.api)
	if err != nil {
		return nil, err
	}
	object := blank.(client.Object)
	return object, a.client.Get(ctx, client.ObjectKey{Namespace: a.namespace(), Name: name}, object)
}

func (a *app) notFound(ctx context.Context, name string, kinds []*kind) error {
	var words []string
	for _, k := range kinds {
		words = append(words, k.word)
	}
	missing := fmt.Sprintf("there is no %s %q", strings.Join(words, " or "), name)
	switch kinds[0] {
	case podKind:
		return fmt.Errorf("%s in namespace %s; check the name, or pass -n", missing, a.namespace())
	case nodeKind:
		return fmt.Errorf("%s; kubectl get nodes lists them", missing)
	}
	if err := a.listOurs(ctx, &v1alpha1.NodeTaintLeaseList{}, client.Limit(1)); err != nil {
		return err
	}
	return fmt.Errorf("%s; kubectl taintkeeper status lists them", missing)
}

// resolveLease returns the lease that is named, or the one lease that holds the named node and no other.
func (a *app) resolveLease(ctx context.Context, arg string) (*v1alpha1.NodeTaintLease, error) {
	object, err := a.resolve(ctx, arg, leaseKind, nodeKind)
	if err != nil {
		return nil, err
	}
	node, isNode := object.(*corev1.Node)
	if !isNode {
		return object.(*v1alpha1.NodeTaintLease), nil
	}
	var holders []string
	for _, hold := range ledger.Read(node).Ledger.Holds {
		holders = append(holders, hold.Lease)
	}
	if len(holders) == 0 {
		return nil, fmt.Errorf("no lease holds node %s; kubectl taintkeeper explain node/%[1]s says whose its taints are", node.Name)
	}
	if len(holders) > 1 {
		return nil, fmt.Errorf("several leases hold node %s; name one of %s", node.Name, phrase.Some(holders, 5))
	}
	l, err := a.resolveLease(ctx, "lease/"+holders[0])
	if err == nil && (len(l.Spec.NodeNames) > 1 || l.Status.Nodes.Held > 1) {
		return nil, fmt.Errorf("lease %s has other nodes than %s; write lease/%[1]s if you mean them all, or edit the lease", l.Name, node.Name)
	}
	return l, err
}

// warnIfManaged tells that a change will not last.
func (a *app) warnIfManaged(word string, object metav1.Object, undoing string) {
	if tool := gitops.ManagedBy(object); tool != "" {
		a.warnf("%s manages %s %s and %s; make the change in Git too", tool, word, object.GetName(), undoing)
	}
}
