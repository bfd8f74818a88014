package plugin

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/purge"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

func (a *app) printPurge(objects []client.Object, nodes []purge.Node) {
	a.out.Printf(screen.Plain, "On the cluster at %s:", a.server)
	a.printDeletions(objects)
	a.printNodeChanges(nodes)
}

func (a *app) printDeletions(objects []client.Object) {
	var kinds, lines []string
	names := map[string][]string{}
	for _, object := range objects {
		kind, _ := a.client.GroupVersionKindFor(object) // It has been read, so its kind is known.
		if names[kind.Kind] == nil {
			kinds = append(kinds, kind.Kind)
		}
		names[kind.Kind] = append(names[kind.Kind], object.GetName())
		a.warnIfManaged(kind.Kind, object, "will create it again")
		if job, isJob := object.(*batchv1.Job); isJob && job.Status.Active > 0 {
			a.warnf("Job %s is at work on node %s; a purge stops it, and opens the node even if it is half repaired", job.Name, job.Spec.Template.Spec.NodeName)
		}
	}
	for _, kind := range kinds {
		lines = append(lines, kind+": "+phrase.Some(names[kind], 20))
	}
	a.out.Section("To delete:", screen.Plain, lines)
}

func (a *app) printNodeChanges(nodes []purge.Node) {
	var changes []string
	byChange := map[string][]string{}
	for _, node := range nodes {
		change := strings.Join(node.Removes, ", ")
		if node.Left != "" {
			change = strings.TrimPrefix(change+"; BUT "+node.Left, "; ")
		}
		if byChange[change] == nil {
			changes = append(changes, change)
		}
		byChange[change] = append(byChange[change], node.Before.Name)
	}
	for i, change := range changes {
		changes[i] = phrase.Some(byChange[change], 20) + ": " + change
	}
	a.out.Section("To take off nodes:", screen.Plain, changes)
}
