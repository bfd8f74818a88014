package main

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// successions are the faults that end a leader's term.
var successions = []move{
	{18, (*round).killNow},
	{26, (*round).killAfterWrite},
	{4, (*round).handOver},
}

// faults are whatever else goes wrong. Those that last are ended in the background, so that they overlap.
var faults = []move{
	{2, (*round).cutWatches},
	{8, (*round).holdWatches},
	{12, func(r *round, _ context.Context) error {
		return r.spoil("replies to writes lost", cluster.Action{LoseReply: true})
	}},
	{4, func(r *round, _ context.Context) error { return r.spoil("writes dropped", cluster.Action{Drop: true}) }},
	{6, func(r *round, _ context.Context) error {
		return r.spoil("writes delayed", cluster.Action{Delay: r.upTo(1500 * time.Millisecond)})
	}},
	{8, func(r *round, _ context.Context) error {
		return r.spoil("writes refused", cluster.Action{Refuse: oneOf(r.dice, apierrors.NewServiceUnavailable("chaos"),
			apierrors.NewInternalError(errors.New("chaos")), apierrors.NewBadRequest("chaos"))})
	}},
	{4, (*round).refuseReads},
	{5, (*round).throttle},
	{14, (*round).rivalTaints},
	{6, (*round).rivalStrips},
	{4, (*round).fellNode},
	{2, (*round).replaceNode},
}

// struck counts a fault. Hooks call it too.
func (r *round) struck(fault string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tally.faults[fault]++
	r.faultsStruck++
}

func (r *round) killNow(ctx context.Context) error {
	return r.kill(ctx, func(leader *cluster.Operator) (string, error) {
		leader.Kill()
		return "leader killed", nil
	})
}

// killAfterWrite kills the leader between a write and its reply, once edits have given it something to write.
func (r *round) killAfterWrite(ctx context.Context) error {
	var left atomic.Int64
	left.Store(1 + r.dice.Int64N(3))
	return r.kill(ctx, func(leader *cluster.Operator) (string, error) {
		alive, died := context.WithCancel(ctx)
		kill := sync.OnceFunc(func() { leader.Kill(); died() })
		defer kill()
		defer leader.Proxy.Intercept(func(request cluster.Request) cluster.Action {
			if request.IsWrite() && request.Resource != "events" && left.Add(-1) == 0 {
				return cluster.Action{After: kill}
			}
			return cluster.Action{}
		})()
		err := r.edit(ctx)
		if pass(alive, time.Second); alive.Err() == nil {
			return "leader killed", err
		}
		return "leader killed between a write and its reply", err
	})
}

func (r *round) kill(ctx context.Context, how func(*cluster.Operator) (fault string, err error)) error {
	leader, err := r.replicas.leader(ctx)
	if err != nil {
		return err
	}
	fault, err := how(leader.Operator)
	r.struck(fault)
	r.tally.kills++
	// What changes while nobody leads is the successor's to catch up with.
	return errors.Join(err, r.edit(ctx), r.replicas.succeed(ctx, leader))
}

// handOver stops the leader cleanly, and starts it again once the other replica has taken over.
func (r *round) handOver(ctx context.Context) error {
	leader, err := r.replicas.leader(ctx)
	if err != nil {
		return err
	}
	if err := leader.Stop(ctx); err != nil {
		return err
	}
	r.struck("leadership handed over")
	_, err = r.replicas.awaitLeader(ctx)
	return errors.Join(err, leader.Start(ctx))
}

func (r *round) restartServer(ctx context.Context) error {
	r.pending.Wait()
	r.struck("API server killed")
	return r.RestartAPIServer(ctx)
}

func (r *round) cutWatches(context.Context) error {
	for _, replica := range r.replicas.all {
		replica.Proxy.CutWatches()
	}
	r.struck("watches cut")
	return nil
}

func (r *round) holdWatches(context.Context) error {
	resource := oneOf(r.dice, "nodes", "nodes", "nodetaintleases", "nodetaintleases", "pods", "poddisruptionbudgets", "maintenancewindows", "taintpolicies")
	length := r.upTo(2 * time.Second)
	for _, replica := range r.replicas.all {
		release := replica.Proxy.HoldWatches(resource)
		r.later(length, func() error { release(); return nil })
	}
	r.struck("watches delayed")
	return nil
}

// spoil does the same to the next few writes, of one resource or of any. It is one fault, however many it meets.
func (r *round) spoil(fault string, action cluster.Action) error {
	resource := oneOf(r.dice, "", "", "nodes", "nodes", "nodetaintleases")
	r.interceptFew(fault, action, func(request cluster.Request) bool {
		return request.IsWrite() && request.Resource != "events" && (resource == "" || request.Resource == resource)
	})
	return nil
}

func (r *round) refuseReads(context.Context) error {
	r.interceptFew("reads refused", cluster.Action{Refuse: apierrors.NewServiceUnavailable("chaos")}, isLiveRead)
	return nil
}

// isLiveRead matches the reads that guard a release, a real taint and a new turn.
func isLiveRead(request cluster.Request) bool {
	return (request.Verb == "get" || request.Verb == "list") && slices.Contains([]string{"nodes", "nodetaintleases", "pods"}, request.Resource)
}

// throttle plays an overloaded API server for a spell. Like a real one, it lets leader election through.
func (r *round) throttle(context.Context) error {
	r.intercept("requests throttled", r.upTo(2*time.Second), cluster.Throttle(1+r.dice.IntN(2)), func(request cluster.Request) bool {
		return request.IsWrite() || isLiveRead(request)
	})
	return nil
}

func (r *round) interceptFew(fault string, action cluster.Action, matches func(cluster.Request) bool) {
	var left atomic.Int64
	left.Store(1 + r.dice.Int64N(4))
	r.intercept(fault, 3*time.Second, action, func(request cluster.Request) bool { return matches(request) && left.Add(-1) >= 0 })
}

func (r *round) intercept(fault string, length time.Duration, action cluster.Action, matches func(cluster.Request) bool) {
	count := sync.OnceFunc(func() { r.struck(fault) })
	for _, replica := range r.replicas.all {
		remove := replica.Proxy.Intercept(func(request cluster.Request) cluster.Action {
			if !matches(request) {
				return cluster.Action{}
			}
			count()
			return action
		})
		r.later(length, func() error { remove(); return nil })
	}
}

// rivalTaints has another writer put a taint of its own on a node, or take it off.
func (r *round) rivalTaints(ctx context.Context) error {
	node, text := r.someNode(), oneOf(r.dice, rivalTaints...)
	taint := fixture.Taint(text)
	return r.tamper(ctx, "a rival's taint set or cleared", node, func() {
		if fixture.HasTaint(node, text) {
			fixture.Untainted(text)(node)
		} else if !slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.MatchTaint(&taint) }) {
			fixture.Tainted(text)(node)
		}
	})
}

// rivalStrips has another writer take all that leases put on a node off it, but for the ledger.
func (r *round) rivalStrips(ctx context.Context) error {
	first := r.someNode()
	node := first.DeepCopy()
	return r.tamper(ctx, "our taints and cordon removed", node, func() {
		node.Spec.Unschedulable = first.Spec.Unschedulable
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(t corev1.Taint) bool {
			return !isKubernetesOwn(t) && !slices.Contains(rivalTaints, t.ToString()) && !fixture.HasTaint(first, t.ToString())
		})
	})
}

// tamper counts the fault only if it changed the node.
func (r *round) tamper(ctx context.Context, fault string, node *corev1.Node, change func()) error {
	var read string
	err := fixture.Edit(ctx, r.Client, node, func() { read = node.ResourceVersion; change() })
	if err == nil && node.ResourceVersion != read {
		r.struck(fault)
	}
	return err
}

func (r *round) fellNode(ctx context.Context) error {
	name := r.someNode().Name
	r.later(time.Second+r.upTo(2*time.Second), func() error { return fixture.MakeReady(ctx, r.Client, name) })
	err := fixture.MakeNotReady(ctx, r.Client, name)
	if err == nil {
		r.struck("node NotReady")
	}
	return err
}

// replaceNode deletes a node, and has a new one of its name join.
func (r *round) replaceNode(ctx context.Context) error {
	node, absence := r.someNode(), r.upTo(2*time.Second)
	if err := r.Client.Delete(ctx, node); err != nil {
		return err
	}
	r.struck("node vanished")
	r.later(absence, func() error { return fixture.Create(ctx, r.Client, node) })
	return nil
}
