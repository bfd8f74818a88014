package cluster

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Request is one call to the API server.
type Request struct {
	// Time is when the request arrived.
	Time time.Time
	// Agent is the client's User-Agent. Only the audit log has it.
	Agent string
	// Verb is the verb as RBAC knows it: get, list, watch, create, update, patch, delete or deletecollection.
	Verb  string
	Group string
	// Resource includes the subresource, as in "nodes" or "pods/eviction". It is empty for discovery.
	Resource  string
	Namespace string
	Name      string
	// URI is the path and the query.
	URI string
	// Code is the HTTP status of the API server's reply, or of a hook's refusal. It is zero until there is one.
	Code int
	// Denied says that the operator's roles did not allow the request. Only OperatorRequests sets it.
	Denied bool
	// Stored is the resourceVersion that a write to a node or to one of our kinds made, and UID is the one that
	// an eviction or a deletion named. Only OperatorRequests sets them.
	Stored string
	UID    types.UID
}

// Succeeded reports whether the API server said yes.
func (r Request) Succeeded() bool {
	return r.Code >= http.StatusOK && r.Code < http.StatusMultipleChoices
}

// Is reports whether the request has this verb and resource, as in Is("create", "pods/eviction").
func (r Request) Is(verb, resource string) bool { return r.Verb == verb && r.Resource == resource }

// IsWrite reports whether the request tries to change the cluster. Events count.
// Leader election does not, and nor do reviews and dry runs, which store nothing.
func (r Request) IsWrite() bool {
	return slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, r.Verb) &&
		r.Group != coordinationv1.GroupName && !strings.HasSuffix(r.Resource, "reviews") && !strings.Contains(r.URI, "dryRun=")
}

// String gives the request as in "create pods/eviction shop/web-1".
func (r Request) String() string {
	if r.Resource == "" {
		return r.Verb + " " + r.URI
	}
	return strings.TrimSpace(r.Verb + " " + r.Resource + " " + path.Join(r.Namespace, r.Name))
}

// Requests is a series of requests, oldest first.
type Requests []Request

// Where keeps the requests that match.
func (rs Requests) Where(match func(Request) bool) Requests {
	return slices.DeleteFunc(slices.Clone(rs), func(r Request) bool { return !match(r) })
}

// Of keeps the requests with this verb and resource.
func (rs Requests) Of(verb, resource string) Requests {
	return rs.Where(func(r Request) bool { return r.Is(verb, resource) })
}

// Writes keeps the requests that try to change the cluster.
func (rs Requests) Writes() Requests { return rs.Where(Request.IsWrite) }

// Since keeps the requests that arrived at t or later.
func (rs Requests) Since(t time.Time) Requests {
	return rs.Where(func(r Request) bool { return !r.Time.Before(t) })
}
