package promises

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// The resources that the checker reads.
const (
	nodes    = "nodes"
	pods     = "pods"
	leases   = "nodetaintleases"
	windows  = "maintenancewindows"
	policies = "taintpolicies"
	pools    = "tolerationpolicies"
)

var resourcesByPrefix = map[string]string{
	"/registry/minions/":                         nodes,
	"/registry/pods/":                            pods,
	"/registry/taintkeeper.io/" + leases + "/":   leases,
	"/registry/taintkeeper.io/" + windows + "/":  windows,
	"/registry/taintkeeper.io/" + policies + "/": policies,
	"/registry/taintkeeper.io/" + pools + "/":    pools,
}

// change is one version of an object.
type change struct {
	resource, name string
	// object is nil if the change deleted it.
	object   runtime.Object
	revision int64
	// seen is no earlier than the change. It is zero for what was there at the start.
	seen time.Time
}

// store collects etcd's changes.
type store struct {
	etcd    *clientv3.Client
	decoder runtime.Decoder

	mu       sync.Mutex
	changes  []change
	revision int64
	err      error
}

func followStore(ctx context.Context, c *cluster.Cluster) (*store, error) {
	etcd, err := clientv3.New(clientv3.Config{Endpoints: []string{c.EtcdURL()}, Logger: zap.NewNop()})
	if err != nil {
		return nil, err
	}
	s := &store{etcd: etcd, decoder: serializer.NewCodecFactory(c.Client.Scheme()).UniversalDeserializer()}
	if err := s.list(ctx); err != nil {
		s.close()
		return nil, err
	}
	// Every key is watched, so that every revision is seen and catchUp can tell when it is done.
	go s.follow(etcd.Watch(etcd.Ctx(), "", clientv3.WithPrefix(), clientv3.WithRev(s.revision+1)))
	return s, nil
}

func (s *store) close() { _ = s.etcd.Close() } // It has written nothing.

func (s *store) latest(ctx context.Context) (int64, error) {
	reply, err := s.etcd.Get(ctx, "any")
	if err != nil {
		return 0, err
	}
	return reply.Header.Revision, nil
}

func (s *store) list(ctx context.Context) error {
	revision, err := s.latest(ctx)
	if err != nil {
		return err
	}
	for prefix := range resourcesByPrefix {
		reply, err := s.etcd.Get(ctx, prefix, clientv3.WithPrefix(), clientv3.WithRev(revision))
		if err != nil {
			return err
		}
		for _, entry := range reply.Kvs {
			s.add(entry, time.Time{})
		}
	}
	s.revision = revision
	return s.err
}

func (s *store) follow(replies clientv3.WatchChan) {
	for reply := range replies {
		now := time.Now()
		s.mu.Lock()
		s.err = errors.Join(s.err, reply.Err())
		for _, event := range reply.Events {
			s.add(event.Kv, now)
		}
		s.mu.Unlock()
	}
}

func (s *store) add(entry *mvccpb.KeyValue, seen time.Time) {
	s.revision = entry.ModRevision
	for prefix, resource := range resourcesByPrefix {
		name, found := strings.CutPrefix(string(entry.Key), prefix)
		if !found {
			continue
		}
		next := change{resource: resource, name: name, revision: entry.ModRevision, seen: seen}
		if len(entry.Value) > 0 {
			var err error
			if next.object, err = runtime.Decode(s.decoder, entry.Value); err != nil {
				s.err = errors.Join(s.err, fmt.Errorf("decoding %s: %w", entry.Key, err))
			}
		}
		s.changes = append(s.changes, next)
	}
}

// catchUp returns every change up to this moment.
func (s *store) catchUp(ctx context.Context) (changes []change, err error) {
	latest, err := s.latest(ctx)
	if err != nil {
		return nil, err
	}
	err = wait.PollUntilContextTimeout(ctx, 5*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		changes = slices.Clip(s.changes)
		return s.revision >= latest, s.err
	})
	return changes, err
}
