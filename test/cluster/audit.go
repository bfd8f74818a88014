package cluster

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// auditPolicy takes the operator's user names.
const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
omitManagedFields: true
rules:
- {level: Metadata, users: [%[1]s], verbs: [watch], omitStages: [ResponseComplete]}
- level: RequestResponse
  users: [%[1]s]
  verbs: [create, update, patch, delete]
  resources: [{group: "", resources: [nodes, nodes/status, pods, pods/eviction]}, {group: taintkeeper.io}]
- {level: Metadata, users: [%[1]s]}
`

// timingAuditPolicy costs next to nothing: it records the end of each watch.
const timingAuditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
rules:
- {level: Metadata, verbs: [watch], omitStages: [RequestReceived, ResponseStarted]}
`

// auditLog follows the API server's own record of requests.
type auditLog struct {
	mu       sync.Mutex
	path     string
	offset   int64
	requests Requests
	// forTiming says that the log follows timingAuditPolicy.
	forTiming bool
}

// OperatorRequests returns every request of every operator that the API server has answered so far.
// It comes from the audit log, so it needs no proxy.
func (c *Cluster) OperatorRequests() (Requests, error) { return c.audit.read(false) }

// EndedWatches returns everybody's watches that have ended so far, on a cluster started with ForTiming.
func (c *Cluster) EndedWatches() (Requests, error) { return c.audit.read(true) }

func (a *auditLog) enable(dir string, opts Options, flags *envtest.Arguments) error {
	users := []string{strconv.Quote(OperatorUser)}
	for _, namespace := range opts.OperatorNamespaces {
		users = append(users, strconv.Quote(serviceaccount.MakeUsername(namespace, OperatorServiceAccount)))
	}
	rules := fmt.Sprintf(auditPolicy, strings.Join(users, ", "))
	if a.forTiming = opts.ForTiming; a.forTiming {
		rules = timingAuditPolicy
	}
	a.path = filepath.Join(dir, "audit.log")
	policy := filepath.Join(dir, "audit-policy.yaml")
	flags.Set("audit-policy-file", policy)
	flags.Set("audit-log-path", a.path)
	flags.Set("audit-log-maxsize", "100000") // In megabytes, so that it is never rotated under us.
	return os.WriteFile(policy, []byte(rules), 0o600)
}

func (a *auditLog) read(forTiming bool) (Requests, error) {
	if forTiming != a.forTiming {
		return nil, fmt.Errorf("the audit log has this only if ForTiming is %t", forTiming)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := a.catchUp(); err != nil {
		return nil, fmt.Errorf("reading the audit log: %w", err)
	}
	return slices.Clone(a.requests), nil
}

func (a *auditLog) catchUp() error {
	file, err := os.Open(a.path)
	if err != nil {
		return err
	}
	defer closeQuietly(file)
	fresh, err := io.ReadAll(io.NewSectionReader(file, a.offset, math.MaxInt64-a.offset))
	if err != nil {
		return err
	}
	// The last line may be half written.
	for line := range bytes.Lines(fresh[:bytes.LastIndexByte(fresh, '\n')+1]) {
		var event auditv1.Event
		if err := json.Unmarshal(line, &event); err != nil {
			return err
		}
		a.requests = append(a.requests, auditedRequest(&event))
		a.offset += int64(len(line))
	}
	return nil
}

func auditedRequest(event *auditv1.Event) Request {
	r := Request{
		Time:   event.RequestReceivedTimestamp.Time,
		Agent:  event.UserAgent,
		Verb:   event.Verb,
		URI:    event.RequestURI,
		Denied: event.Annotations["authorization.k8s.io/decision"] == "forbid",
	}
	if ref := event.ObjectRef; ref != nil {
		r.Group, r.Resource, r.Namespace, r.Name = ref.APIGroup, path.Join(ref.Resource, ref.Subresource), ref.Namespace, ref.Name
	}
	if event.ResponseStatus != nil {
		r.Code = int(event.ResponseStatus.Code)
	}
	sent, answered := readBody(event.RequestObject), readBody(event.ResponseObject)
	r.UID = cmp.Or(sent.Preconditions.UID, sent.DeleteOptions.Preconditions.UID)
	if r.Succeeded() && r.Verb != "delete" && answered.Metadata.ResourceVersion != sent.Metadata.ResourceVersion {
		r.Stored = answered.Metadata.ResourceVersion
	}
	return r
}

// body is what we read of an object, a patch, an Eviction or DeleteOptions.
type body struct {
	Metadata      struct{ ResourceVersion string }
	Preconditions struct{ UID types.UID }
	DeleteOptions struct{ Preconditions struct{ UID types.UID } }
}

func readBody(object *runtime.Unknown) (b body) {
	if object != nil {
		_ = json.Unmarshal(object.Raw, &b) // A JSON patch is a list, and has none of these.
	}
	return b
}
