package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/promises"
)

const (
	// patience outlasts the longest back-off of a client whose watch has been broken again and again.
	patience = 2 * time.Minute
	// longestPause is the most time between one fault and the next.
	longestPause = 400 * time.Millisecond
	// spell is the number of steps for which leaders fall, and then for which they do not. A new leader calls no
	// inherited node drained for five seconds, so drains would otherwise seldom end.
	spell = 35
	// lull is how long the operator must have been silent for the cluster to count as settled, and rest how long it
	// must then stay so. A lull outlasts the operator's retries.
	lull = 6 * time.Second
	rest = 2 * time.Second
)

// round is one storm, from fresh nodes to nodes that must be as they began.
type round struct {
	*cluster.Cluster
	options
	replicas *replicas
	checker  *promises.Checker
	dice     *rand.Rand
	// pending has the ends of the faults that last.
	pending sync.WaitGroup

	mu           sync.Mutex
	tally        *tally
	faultsStruck int
	lateErrors   error
}

func (r *round) play(ctx context.Context) (err error) {
	if err := r.setUp(ctx); err != nil {
		return err
	}
	if r.checker, err = promises.Watch(ctx, r.Cluster); err != nil {
		return err
	}
	defer r.checker.Stop()
	r.checker.Lag = r.lag
	for _, phase := range []func(context.Context) error{r.storm, r.settle, r.tearDown, r.rest} {
		if err = phase(ctx); err != nil {
			break
		}
	}
	if err = errors.Join(err, r.judge(ctx)); err != nil {
		path := filepath.Join(r.Dir, fmt.Sprintf("changes-%d.jsonl", r.seed))
		return errors.Join(err, fmt.Errorf("every change of the round is in %s", path), r.checker.Save(ctx, path))
	}
	return nil
}

func (r *round) setUp(ctx context.Context) error {
	if err := fixture.Reset(ctx, r.Client); err != nil {
		return err
	}
	shop := fixture.Namespace(namespace)
	shop.Labels = fixture.Team(namespace)
	if err := fixture.Create(ctx, r.Client, shop); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	return fixture.Deploy(ctx, r.Client, slices.Concat(fixture.Objects(firstNodes()), workloads())...)
}

// storm alternates edits and faults until enough faults have struck.
func (r *round) storm(ctx context.Context) (err error) {
	restartAt := r.dice.IntN(r.faults + 1)
	for step := 0; err == nil && r.struckSoFar() < r.faults; step++ {
		possible := faults
		if step/spell%2 == 0 {
			possible = slices.Concat(faults, successions)
		}
		fault := draw(r.dice, possible).make
		if r.restartAPIServer && step == restartAt/2 {
			fault = (*round).restartServer
		}
		err = errors.Join(ignoreRaces(fault(r, ctx)), r.edit(ctx), r.replicas.revive(ctx), ctx.Err())
		pass(ctx, r.upTo(longestPause))
	}
	r.pending.Wait()
	r.replicas.heal()
	return errors.Join(err, r.lateErrors)
}

func (r *round) struckSoFar() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.faultsStruck
}

func (r *round) edit(ctx context.Context) error {
	err := draw(r.dice, edits).make(r, ctx)
	if err == nil {
		r.tally.edits++
	}
	return ignoreRaces(err)
}

// ignoreRaces drops the error of a move whose object is not there just now.
func ignoreRaces(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// later does something after a while, and before the storm ends.
func (r *round) later(delay time.Duration, do func() error) {
	r.pending.Add(1)
	time.AfterFunc(delay, func() {
		defer r.pending.Done()
		err := ignoreRaces(do())
		r.mu.Lock()
		defer r.mu.Unlock()
		r.lateErrors = errors.Join(r.lateErrors, err)
	})
}

// await polls until there is nothing left to complain of.
func (r *round) await(ctx context.Context, what string, complaints func(context.Context) ([]string, error)) error {
	var last []string
	err := wait.PollUntilContextTimeout(ctx, 500*time.Millisecond, patience, true, func(context.Context) (done bool, err error) {
		if err := r.replicas.revive(ctx); err != nil {
			return false, err
		}
		last, err = complaints(ctx)
		return len(last) == 0, err
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w\n%s", what, err, strings.Join(last, "\n"))
	}
	return nil
}

// settle requires the operator to catch up with whatever the storm has left.
func (r *round) settle(ctx context.Context) error {
	return r.await(ctx, "the operator to catch up", r.checker.Unsettled)
}

// tearDown deletes everything of ours, undoes what the rival and the users did, and requires the nodes to be as they began.
func (r *round) tearDown(ctx context.Context) error {
	return r.await(ctx, "the nodes to be as they began", func(ctx context.Context) (complaints []string, err error) {
		// A window may make a lease just as it is deleted.
		for _, kind := range []client.Object{
			&v1alpha1.MaintenanceWindow{}, &v1alpha1.NodeTaintLease{}, &v1alpha1.TaintPolicy{}, &v1alpha1.TolerationPolicy{},
		} {
			err = errors.Join(err, r.Client.DeleteAllOf(ctx, kind))
		}
		for _, first := range firstNodes() {
			node := &corev1.Node{}
			node.Name = first.Name
			err = errors.Join(err, fixture.Edit(ctx, r.Client, node, func() { undoOthers(node, first) }))
			if now, then := portrait(node), portrait(first); !slices.Equal(now, then) {
				complaints = append(complaints, fmt.Sprintf("%s has %q, and began with %q", node.Name, now, then))
			}
		}
		return complaints, err
	})
}

// undoOthers waits for the ledger to go, so as to hide nothing that the operator fails to take off.
func undoOthers(node, first *corev1.Node) {
	if _, held := node.Annotations[v1alpha1.LedgerAnnotation]; !held {
		fixture.Untainted(rivalTaints...)(node)
		fixture.InZone(first.Labels[corev1.LabelTopologyZone])(node)
		delete(node.Annotations, v1alpha1.ExemptAnnotation)
	}
}

func (r *round) rest(ctx context.Context) error {
	err := r.await(ctx, "the operator to stop writing", func(context.Context) (recent []string, err error) {
		requests, err := r.OperatorRequests()
		for _, write := range requests.Since(time.Now().Add(-lull)).Writes() {
			if write.Resource != "events" {
				recent = append(recent, write.String())
			}
		}
		return recent, err
	})
	settled := time.Now()
	pass(ctx, rest)
	r.checker.Rested(settled)
	return err
}

func (r *round) judge(ctx context.Context) error {
	verdict, err := r.checker.Judge(ctx)
	total := &r.tally.judged
	total.NodeWrites, total.Removals, total.Begun = total.NodeWrites+verdict.NodeWrites, total.Removals+verdict.Removals, total.Begun+verdict.Begun
	if total.Breaches = append(total.Breaches, verdict.Breaches...); len(verdict.Breaches) > 0 {
		return fmt.Errorf("the operator broke its promises:\n%s", verdict.Report())
	}
	return err
}
