package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// replicas are two operators that elect a leader, each behind a proxy.
type replicas struct {
	client client.Client
	all    []*cluster.Operator
}

// leader is the replica in office.
type leader struct {
	*cluster.Operator
	identity string
}

func startReplicas(ctx context.Context, c *cluster.Cluster) (*replicas, error) {
	addresses, err := cluster.FreeAddresses(2)
	if err != nil {
		return nil, err
	}
	r := &replicas{client: c.Client}
	for _, address := range addresses {
		// With no Service to spread the calls, the API server knows only the first replica's webhook.
		args := []string{"--webhook-url=https://" + addresses[0], "--webhook-bind-address=" + address}
		replica, err := c.StartOperator(ctx, cluster.OperatorOptions{LeaderElect: true, Proxy: true, Args: args})
		if err != nil {
			return nil, err
		}
		r.all = append(r.all, replica)
	}
	return r, nil
}

func election() *coordinationv1.Lease {
	return &coordinationv1.Lease{Namespace: cluster.OperatorNamespace, Name: "taintkeeper"}
}

// revive plays the kubelet for a replica that was killed, or that left because it could not renew its leadership.
func (r *replicas) revive(ctx context.Context) error {
	for _, replica := range r.all {
		if replica.Running() {
			continue
		}
		if err := replica.Err(); err != nil && !strings.Contains(cluster.Tail(replica.Log(), 10), "leader election lost") {
			return err
		}
		if err := replica.Start(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *replicas) leader(ctx context.Context) (leader, error) {
	if err := r.revive(ctx); err != nil {
		return leader{}, err
	}
	return r.awaitLeader(ctx)
}

func (r *replicas) awaitLeader(ctx context.Context) (found leader, err error) {
	err = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		for _, replica := range r.all {
			if metrics, err := replica.Metrics(ctx); err == nil && metrics.Sum("leader_election_master_status") == 1 {
				lease := election()
				if err := r.client.Get(ctx, client.ObjectKeyFromObject(lease), lease); err != nil {
					return false, err
				}
				found = leader{replica, *lease.Spec.HolderIdentity}
				return true, nil
			}
		}
		return false, nil
	})
	if err != nil {
		return found, fmt.Errorf("waiting for a leader: %w", err)
	}
	return found, nil
}

// succeed ends a dead leader's term, to spare the wait for it to run out, and starts that replica again.
// Either replica may then win.
func (r *replicas) succeed(ctx context.Context, dead leader) error {
	lease := election()
	err := fixture.Edit(ctx, r.client, lease, func() {
		if *lease.Spec.HolderIdentity == dead.identity {
			lease.Spec.HolderIdentity = new("")
		}
	})
	return errors.Join(err, r.revive(ctx))
}

func (r *replicas) heal() {
	for _, replica := range r.all {
		replica.Proxy.Heal()
	}
}
