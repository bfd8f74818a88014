package cleanup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/outdated"
	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/removal"
)

const (
	// rolloutPatience is how long a rollout may hold up the next edit before a person is called.
	rolloutPatience = 15 * time.Minute
	// refusalPause is how long a workload whose edit was refused is passed over.
	refusalPause = time.Minute
)

// editable are the kinds that clean-up edits. The right to do so is in config/components/workload-edits.
var editable = map[string]struct {
	group, resource string
	empty           client.Object
}{
	"Deployment":  {appsv1.GroupName, "deployments", &appsv1.Deployment{}},
	"StatefulSet": {appsv1.GroupName, "statefulsets", &appsv1.StatefulSet{}},
	"DaemonSet":   {appsv1.GroupName, "daemonsets", &appsv1.DaemonSet{}},
	"CronJob":     {batchv1.GroupName, "cronjobs", &batchv1.CronJob{}},
}

// edits is what the loop remembers of its edits to workloads.
type edits struct {
	// last is the workload that a patch was last sent to, which the watch may have yet to show.
	last audit.Object
	// earliest is when the cluster may next be read for an edit.
	earliest time.Time
	refused  map[audit.Object]refusal
}

type refusal struct {
	message string
	until   time.Time
}

// removeOrphans edits at most one workload, and none while the one edited last is still rolling out.
func (c *Cleaner) removeOrphans(ctx context.Context, p *pass) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	if !p.listed || !c.mayEdit(ctx, p) {
		return
	}
	next, found := c.edits.next(p)
	if !found {
		return
	}
	previous := slices.MaxFunc(p.workloads, func(a, b workload) int { return a.Removed.Time.Compare(b.Removed.Time) })
	if !previous.Removed.Time.IsZero() && !previous.rolledOut {
		p.awaitRollout(previous)
		return
	}
	p.retry(condition.Reconciling("RemovingTolerations", "Removing orphaned tolerations from "+next.Object.String()))
	if p.tooSoon(c.edits.earliest) {
		return
	}
	defer editPace.schedule(&c.edits.earliest, time.Now())
	if err := c.edit(ctx, next.Object); err != nil {
		p.troubles = append(p.troubles, incomplete(err))
	}
}

// next picks among the workloads that are due. Sound ones come first, since a rollout that never ends holds up the rest.
func (e *edits) next(p *pass) (workload, bool) {
	maps.DeleteFunc(e.refused, func(_ audit.Object, r refusal) bool { return p.now.After(r.until) })
	slices.SortFunc(p.dueWorkloads, func(a, b workload) int { return cmp.Compare(a.Object.String(), b.Object.String()) })
	var candidates []workload
	for _, w := range p.dueWorkloads {
		if refused, found := e.refused[w.Object]; found {
			p.troubles = append(p.troubles, condition.Stalled("EditRefused", refused.message))
			p.wakeAt(refused.until)
		} else {
			candidates = append(candidates, w)
		}
	}
	if len(candidates) == 0 {
		return workload{}, false
	}
	return candidates[max(0, slices.IndexFunc(candidates, func(w workload) bool { return w.rolledOut }))], true
}

func (p *pass) awaitRollout(previous workload) {
	message := fmt.Sprintf("The next edit waits for %s to roll out", previous.Object)
	if deadline := previous.Removed.Time.Add(rolloutPatience); p.now.Before(deadline) {
		p.troubles = append(p.troubles, condition.Reconciling("AwaitingRollout", message))
		p.wakeAt(deadline)
		return
	}
	p.troubles = append(p.troubles, condition.Stalled("RolloutStuck",
		message+". Mend it, or remove its annotation "+v1alpha1.RemovedTolerationsAnnotation+" to go on without it"))
}

// get reads a workload live. It returns nil for one that is gone.
func (c *Cleaner) get(ctx context.Context, name audit.Object) (client.Object, error) {
	object := editable[name.Kind].empty.DeepCopyObject().(client.Object)
	if err := c.live.Get(ctx, client.ObjectKey{Namespace: name.Namespace, Name: name.Name}, object); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return object, nil
}

// lastRolledOut asks the API server about the last patch, whose reply may have been lost.
func (c *Cleaner) lastRolledOut(ctx context.Context) (bool, error) {
	if c.edits.last == (audit.Object{}) {
		return true, nil
	}
	object, err := c.get(ctx, c.edits.last)
	if object == nil {
		return err == nil, err
	}
	w, _ := trimWorkload(object)
	return w.rolledOut || w.Removed.Time.IsZero(), nil
}

// edit removes from a workload what a fresh and complete reading of the cluster still finds orphaned and due.
func (c *Cleaner) edit(ctx context.Context, name audit.Object) error {
	if done, err := c.lastRolledOut(ctx); !done {
		return err
	}
	live, err := c.reader.Cluster(ctx)
	if err == nil && !live.Complete {
		c.templates.reread()
	}
	if err = errors.Join(append(live.Gaps, err)...); !c.agesReadable(ctx) || err != nil || live.Policy.Paused() {
		return err
	}
	c.templates.set(live.Templates, nil)
	object, err := c.get(ctx, name)
	if object == nil {
		return err
	}
	w, _ := audit.WorkloadOf(object)
	live.Ages = c.clocks.snapshot()
	auditor := audit.New(live.Cluster, time.Now())
	unmatched := auditor.Unmatched(w)
	c.clocks.update(func(record *ages.Record) bool { return record.KeepOrphans(w.UID, unmatched) })
	due, err := c.stillDue(ctx, w, auditor.Orphans(w))
	if len(due) > 0 && object.GetDeletionTimestamp() == nil {
		return c.patch(ctx, name, object, removal.Edit{Workload: object, Path: w.Path, Tolerations: slices.Clone(w.Tolerations()), Indexes: due})
	}
	c.wake()
	return err
}

// stillDue returns those of the tolerations that the watches agree on. Reading a large cluster takes a while, in which
// they may have brought a pause, another rule or a taint.
func (c *Cleaner) stillDue(ctx context.Context, w audit.Workload, due []int) ([]int, error) {
	latest, err := c.begin(ctx)
	if err != nil || latest.cluster.Policy.Paused() {
		return nil, err
	}
	latest.cluster.Ages = c.clocks.snapshot()
	agreed := audit.New(latest.cluster, latest.now).Orphans(w)
	return slices.DeleteFunc(due, func(i int) bool { return !slices.Contains(agreed, i) }), nil
}

func (c *Cleaner) patch(ctx context.Context, name audit.Object, object client.Object, edit removal.Edit) error {
	patch, err := edit.Patch(time.Now())
	if err != nil {
		return err
	}
	removed := edit.Removed()
	c.edits.last = name
	defer c.wake()
	switch err := c.client.Patch(ctx, object, client.RawPatch(types.JSONPatchType, patch)); {
	case outdated.Is(err), apierrors.IsTooManyRequests(err):
		return nil
	case err != nil:
		if c.edits.refused == nil {
			c.edits.refused = map[audit.Object]refusal{}
		}
		c.edits.refused[name] = refusal{fmt.Sprintf("Editing %s failed, and will be tried again: %v", name, err), time.Now().Add(refusalPause)}
		// The role may have been taken away.
		c.rights = rights{}
		return nil
	}
	for _, t := range removed {
		cleanups.WithLabelValues(kindToleration).Inc()
		c.Events.Prompt.Eventf(object, corev1.EventTypeNormal, "OrphanedTolerationRemoved",
			"Removed the orphaned toleration %s, as the TaintPolicy says. It is kept in the annotation %s", audit.Describe(t), v1alpha1.RemovedTolerationsAnnotation)
	}
	return nil
}
