// Package wellknown names the systems behind the taints that clusters commonly carry. No such list can be complete, so
// it serves to name owners and to spare taints and tolerations, never to decide that the rest may go.
package wellknown

import (
	"iter"
	"maps"
	"strings"
)

// Kubernetes is the owner of the taints that no rule can remove.
const Kubernetes = "Kubernetes"

// Purpose is why a system taints a node.
type Purpose int

// The purposes.
const (
	// State marks a passing state of the node, such as starting up, being ill or going away.
	State Purpose = iota
	// Reserve sets the node aside for some workloads, for as long as it lives.
	Reserve
	// ControlPlane sets the node aside for the control plane.
	ControlPlane
)

// Owner is the system that sets a taint.
type Owner struct {
	Name    string
	Purpose Purpose
}

var byKey, byPrefix = index()

func index() (keys, prefixes map[string]Owner) {
	keys, prefixes = map[string]Owner{}, map[string]Owner{}
	for _, row := range table {
		for _, key := range row.keys {
			if prefix, open := strings.CutSuffix(key, "*"); open {
				prefixes[prefix] = Owner{row.owner, row.purpose}
			} else {
				keys[key] = Owner{row.owner, row.purpose}
			}
		}
	}
	return keys, prefixes
}

// OwnerOf returns the system that sets taints with this key, or with any key of its domain.
func OwnerOf(key string) (Owner, bool) {
	if owner, found := byKey[key]; found {
		return owner, true
	}
	owner, found := byPrefix[key[:strings.IndexByte(key, '/')+1]]
	return owner, found
}

// OwnedByKubernetes reports whether the key is one of Kubernetes' own.
func OwnedByKubernetes(key string) bool {
	owner, _ := OwnerOf(key)
	return owner.Name == Kubernetes
}

// Listed reports whether this very key is in the table, and so is spelt right.
func Listed(key string) bool {
	_, found := byKey[key]
	return found
}

// Keys yields the keys that are listed in full, in no order.
func Keys() iter.Seq[string] { return maps.Keys(byKey) }
