package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

func (a *app) pause() *cobra.Command {
	var all bool
	var reason string
	cmd := &cobra.Command{
		Use:   "pause (LEASE | WINDOW)... | --all",
		Short: "Stop new nodes, evictions and clean-up; leave taints as they are",
		Long: `Stop leases or windows where they are. --all is the emergency brake: it pauses
the TaintPolicy, and creates an empty one if there is none. A pause is an
annotation, so a GitOps sync does not undo it. Kubernetes still acts on a real
NoExecute taint that is on a node already.`,
		Example: `  kubectl taintkeeper pause --all --reason INC-4300
  kubectl taintkeeper pause window/patch-workers`,
		ValidArgsFunction: a.complete(leaseKind, windowKind),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			targets, err := a.steered(ctx, args, all)
			if err != nil {
				return err
			}
			note := strings.TrimSuffix(fmt.Sprintf("by %s at %s: %s", a.whoAmI(ctx), a.Now().UTC().Format(time.RFC3339), reason), ": ")
			if all {
				return a.pauseAll(ctx, note)
			}
			for _, target := range targets {
				if err := a.setPause(ctx, target, note); err != nil {
					return err
				}
				a.out.Printf(screen.Plain, "%s paused", reference(target))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "Pause everything in the cluster")
	cmd.Flags().StringVar(&reason, "reason", "", "Why, for whoever finds it paused")
	return cmd
}

// steered resolves the arguments of pause and resume.
func (a *app) steered(ctx context.Context, args []string, all bool) ([]client.Object, error) {
	if all == (len(args) > 0) {
		return nil, errors.New("name leases or windows, or give --all, but not both")
	}
	var targets []client.Object
	for _, arg := range args {
		target, err := a.resolve(ctx, arg, leaseKind, windowKind)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
}

func (a *app) pauseAll(ctx context.Context, note string) error {
	policy := &v1alpha1.TaintPolicy{Name: v1alpha1.TaintPolicyName}
	err := a.setPause(ctx, policy, note)
	if apierrors.IsNotFound(err) {
		if err = a.client.Create(ctx, policy); apierrors.IsAlreadyExists(err) {
			err = a.setPause(ctx, &v1alpha1.TaintPolicy{Name: policy.Name}, note)
		}
	}
	if apierrors.IsNotFound(err) {
		return errNotInstalled
	}
	if err == nil {
		a.out.Printf(screen.Plain, "Everything is paused: no new node, no eviction, no clean-up. Taints stay as they are. To go on: kubectl taintkeeper resume --all")
	}
	return err
}

// setPause writes the annotation, or with an empty note removes it. It needs no resourceVersion, so it cannot lose a race.
func (a *app) setPause(ctx context.Context, object client.Object, note string) error {
	var value *string
	if note != "" {
		value = &note
		object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{v1alpha1.PausedAnnotation: note}))
	}
	patch, err := json.Marshal(map[string]map[string]map[string]*string{"metadata": {"annotations": {v1alpha1.PausedAnnotation: value}}})
	if err != nil {
		return err
	}
	return a.client.Patch(ctx, object, client.RawPatch(types.MergePatchType, patch))
}

// pauseNote says who paused the object, or returns "".
func pauseNote(object metav1.Object) string {
	if !v1alpha1.IsPaused(object) {
		return ""
	}
	return cmp.Or(object.GetAnnotations()[v1alpha1.PausedAnnotation], "true")
}
