// Package audit finds stale taints, and orphaned and mistaken tolerations. It reads no cluster: the operator and the
// plugin hand it nodes and our own objects at once, and then workloads and pods one by one.
package audit

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/placement"
	"github.com/taintkeeper/taintkeeper/internal/pool"
)

// Cluster is all that the audit knows besides workloads and pods. Any part may be missing.
type Cluster struct {
	Nodes              []*ledger.Node
	Leases             []*lease.Lease
	Policy             *v1alpha1.TaintPolicy
	Windows            []v1alpha1.MaintenanceWindow
	TolerationPolicies []v1alpha1.TolerationPolicy
	// OwnNamespaces are the operator's namespace and its work namespace, which no TolerationPolicy touches.
	OwnNamespaces []string
	// Templates are the node templates of autoscalers and machine managers, which may have no node at present.
	Templates []NodeTemplate
	// Namespaces holds the labels of each namespace.
	Namespaces map[string]labels.Set
	Ages       ages.Record
	// Changes says how often each node's taints have changed in the last minute.
	Changes map[string]int
	// Complete is true if every source of taints in a live cluster was read in full. Nothing is orphaned otherwise.
	Complete bool
}

// NodeTemplate is an object from which nodes are made, with the taints that they will have.
type NodeTemplate struct {
	Object Object
	Taints []corev1.Taint
}

// Auditor audits one cluster at one moment. It is not safe for concurrent use.
type Auditor struct {
	cluster Cluster
	now     time.Time
	rules   rules
	known   *known
	places  *placement.Index
	pools   *pool.Set
	// tainted holds the nodes' taints by node name, once a pod has asked.
	tainted map[string][]corev1.Taint

	cronJobs sets.Set[Object]
	// reported holds what has been said lately about the pods of each controller.
	reported memo[podFinding, bool]
}

// New prepares an audit.
func New(cluster Cluster, now time.Time) *Auditor {
	rules := newRules(cluster.Policy)
	return &Auditor{
		cluster:  cluster,
		now:      now,
		rules:    rules,
		known:    newKnown(cluster, rules),
		places:   placement.NewIndex(cluster.Nodes),
		pools:    pool.Compile(cluster.TolerationPolicies, cluster.OwnNamespaces...),
		cronJobs: sets.New[Object](),
		reported: memo[podFinding, bool]{},
	}
}

func ignoredChecks(object metav1.Object) []Check {
	var ignored []Check
	for name := range strings.FieldsFuncSeq(object.GetAnnotations()[v1alpha1.AuditIgnoreAnnotation], isSeparator) {
		ignored = append(ignored, Check(name))
	}
	return ignored
}

func isSeparator(r rune) bool { return r == ',' || r <= ' ' }

// memo remembers answers that many pods share. It starts again when full, so that it cannot grow with their number.
type memo[K comparable, V any] map[K]V

const memoSize = 1024

func (m memo[K, V]) put(key K, value V) {
	if _, known := m[key]; !known && len(m) >= memoSize {
		clear(m)
	}
	m[key] = value
}
