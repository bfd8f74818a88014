package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

var leaseChapter = chapter{
	name:  "lease",
	title: "A taint with an owner, a safe way on, and an end",
	tell: func(ctx context.Context, s *stage) error {
		story := &leaseStory{stage: s}
		return inOrder(ctx, story.setScene, story.takeLease, story.watchPodsLeave, story.watchRealTaint, story.watchExpiry)
	},
}

const badDiskLease = `apiVersion: taintkeeper.io/v1alpha1
kind: NodeTaintLease
metadata: {name: bad-disk}
spec:
  owner: storage-sre
  reason: Replace NVMe, INC-4211
  nodeNames: [worker-1]
  taints:
  - {key: example.com/bad-disk, value: nvme0, effect: NoExecute}
  duration: 35s
`

const (
	badNode      = "worker-1"
	badDisk      = "example.com/bad-disk=nvme0"
	closingTaint = badDisk + ":NoSchedule"
	realTaint    = badDisk + ":NoExecute"
	webReplicas  = 4
	agent        = "log-agent"
)

// toleratedSeconds is how long each app's pods may stay under the taint.
var toleratedSeconds = map[string]int64{"cache": 14, "report": 20}

type (
	podChange  = fixture.Change[*corev1.Pod]
	nodeChange = fixture.Change[*corev1.Node]
)

type leaseStory struct {
	*stage
	pods  *fixture.History[*corev1.Pod]
	nodes *fixture.History[*corev1.Node]
	// lastGone is the change that emptied the node of all but its agent.
	lastGone podChange
}

func (s *leaseStory) setScene(ctx context.Context) (err error) {
	onBadNode := fixture.Preferring(badNode)
	objects := append(fixture.Objects(fixture.Nodes("worker", 3)),
		fixture.Namespace("shop"),
		fixture.DaemonSet("shop", agent),
		fixture.Deployment("shop", "web", webReplicas, onBadNode, fixture.ReadyAfter(2*time.Second)),
		fixture.Budget("shop", "web", fixture.MaxUnavailable(1)))
	for app, seconds := range toleratedSeconds {
		objects = append(objects, fixture.Deployment("shop", app, 1, onBadNode, fixture.ToleratingFor(badDisk, seconds)))
	}
	if err := fixture.Deploy(ctx, s.Client, objects...); err != nil {
		return err
	}
	if s.pods, err = fixture.RecordPods(ctx, s.Client, "shop"); err != nil {
		return err
	}
	if s.nodes, err = fixture.RecordNodes(ctx, s.Client); err != nil {
		return err
	}
	s.say("%s has a bad disk. It runs all %d replicas of web, whose budget lets one be down at a time.\n"+
		"A plain NoExecute taint would delete them all at once. cache tolerates the taint for %d s, and report for %d s.",
		badNode, webReplicas, toleratedSeconds["cache"], toleratedSeconds["report"])
	return errors.Join(s.show(ctx, "get pods -n shop --field-selector spec.nodeName="+badNode), s.show(ctx, "get pdb -n shop"))
}

func (s *leaseStory) takeLease(ctx context.Context) error {
	s.say("A lease says who wants the taint, why, and for how long.")
	if err := s.apply(ctx, badDiskLease); err != nil {
		return err
	}
	closed, err := s.awaitTaint(ctx, closingTaint)
	if err != nil {
		return err
	}
	s.note(closed.At, "%s is closed to new pods by %s", badNode, closingTaint)
	return nil
}

func (s *leaseStory) watchPodsLeave(ctx context.Context) (err error) {
	present, readyWeb := sets.New[string](), sets.New[string]()
	var early error
	s.lastGone, err = s.pods.Await(ctx, func(c podChange) bool {
		pod, app := c.Object, c.Object.Labels[fixture.AppLabel]
		switch {
		case app == agent:
		case c.Gone() && present.Has(pod.Name):
			present.Delete(pod.Name)
			readyWeb.Delete(pod.Name)
			early = errors.Join(early, s.noteDeparture(c, readyWeb.Len()))
			return present.Len() == 0
		case fixture.IsPodReady(pod):
			if pod.Spec.NodeName == badNode {
				present.Insert(pod.Name)
			}
			if app == "web" && !readyWeb.Has(pod.Name) {
				readyWeb.Insert(pod.Name)
				s.noteArrival(c, readyWeb.Len())
			}
		}
		return false
	})
	if err != nil {
		return fmt.Errorf("waiting for %v to leave %s: %w", sets.List(present), badNode, err)
	}
	return early
}

func (s *leaseStory) noteArrival(c podChange, readyWeb int) {
	if c.At.After(s.zero) {
		s.note(c.At, "%s is ready on %s; %d of %d ready", c.Object.Name, c.Object.Spec.NodeName, readyWeb, webReplicas)
	}
}

func (s *leaseStory) noteDeparture(c podChange, readyWeb int) error {
	seconds, timed := toleratedSeconds[c.Object.Labels[fixture.AppLabel]]
	if !timed {
		s.note(c.At, "%s is evicted; %d of %d ready", c.Object.Name, readyWeb, webReplicas)
		return nil
	}
	if stayed := c.At.Sub(s.zero); stayed < time.Duration(seconds)*time.Second {
		return fmt.Errorf("%s left after %s, though it tolerates the taint for %d s", c.Object.Name, stayed, seconds)
	}
	s.note(c.At, "%s is evicted; its %d s are up", c.Object.Name, seconds)
	return nil
}

func (s *leaseStory) watchRealTaint(ctx context.Context) error {
	tainted, err := s.awaitTaint(ctx, realTaint)
	if err != nil {
		return err
	}
	// Two watches keep no order between them, but this cluster's versions all come from one etcd.
	order, err := resourceversion.CompareResourceVersion(tainted.Object.ResourceVersion, s.lastGone.Object.ResourceVersion)
	if err != nil || order < 0 {
		return errors.Join(fmt.Errorf("the real taint came before %s had gone", s.lastGone.Object.Name), err)
	}
	s.note(tainted.At, "no budget can break now, so %s gets the real taint, %s", badNode, realTaint)
	gone, err := s.pods.Await(ctx, func(c podChange) bool {
		return c.Gone() && c.Object.Spec.NodeName == badNode && c.Object.Labels[fixture.AppLabel] == agent
	})
	if err != nil {
		return fmt.Errorf("waiting for the DaemonSet's pod to leave %s: %w", badNode, err)
	}
	s.note(gone.At, "%s, the DaemonSet's pod, goes last", gone.Object.Name)

	fewest := fixture.FewestReady(s.pods, "web")
	if fewest < webReplicas-1 {
		return fmt.Errorf("the budget was broken: web was down to %d ready replicas of %d", fewest, webReplicas)
	}
	s.say("The budget held: web never had fewer than %d of %d replicas ready.", fewest, webReplicas)
	return errors.Join(s.show(ctx, "wait nodetaintlease/bad-disk --for=condition=Drained"), s.show(ctx, "get nodetaintleases"))
}

func (s *leaseStory) watchExpiry(ctx context.Context) error {
	var lease v1alpha1.NodeTaintLease
	if err := s.Client.Get(ctx, client.ObjectKey{Name: "bad-disk"}, &lease); err != nil {
		return err
	}
	s.say("Nobody has to remember to take the taint off.\n")
	held := false
	clean, err := s.nodes.Await(ctx, func(c nodeChange) bool {
		if c.Object.Name != badNode {
			return false
		}
		_, recorded := c.Object.Annotations[v1alpha1.LedgerAnnotation]
		held = held || recorded
		return held && !recorded && len(c.Object.Spec.Taints) == 0
	})
	if err != nil {
		return fmt.Errorf("waiting for %s to be clean: %w", badNode, err)
	}
	if end := lease.Status.ExpirationTime.Get(); end.IsZero() || clean.At.Before(end) {
		return fmt.Errorf("%s was released at %s, but the lease gives its end as %s", badNode, clean.At, end)
	}
	s.note(clean.At, "the lease has expired, and %s carries no taint and no trace of it", badNode)
	return errors.Join(s.show(ctx, "wait nodetaintlease/bad-disk --for=condition=Expired"),
		s.show(ctx, "get nodes -o custom-columns=NAME:.metadata.name,TAINTS:.spec.taints"),
		s.show(ctx, "events --for nodetaintlease/bad-disk"))
}

func (s *leaseStory) awaitTaint(ctx context.Context, taint string) (nodeChange, error) {
	change, err := s.nodes.Await(ctx, func(c nodeChange) bool { return c.Object.Name == badNode && fixture.HasTaint(c.Object, taint) })
	if err != nil {
		err = fmt.Errorf("waiting for %s on %s: %w", taint, badNode, err)
	}
	return change, err
}
