package plugin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

var apiPath = regexp.MustCompile(`^/apis?(?:/([a-z0-9.-]+))??/(v1\w*)(?:/namespaces/([^/]+))?/(\w+)(?:/([^/]+))?$`)

var sceneKinds = map[string]string{
	"nodes": "Node", "pods": "Pod", "namespaces": "Namespace", "poddisruptionbudgets": "PodDisruptionBudget", "jobs": "Job", "leases": "Lease",
	"deployments": "Deployment", "statefulsets": "StatefulSet", "daemonsets": "DaemonSet", "cronjobs": "CronJob",
	"nodetaintleases": "NodeTaintLease", "maintenancewindows": "MaintenanceWindow", "taintpolicies": "TaintPolicy", "tolerationpolicies": "TolerationPolicy",
}

// ServeHTTP plays the API server.
func (s *scene) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if r.URL.Query().Has("watch") {
		// Nothing ever changes.
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		return
	}
	answer := s.answer(r)
	if failure, failed := answer.(*apierrors.StatusError); failed {
		failure.ErrStatus.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
		w.WriteHeader(int(failure.ErrStatus.Code))
		answer = failure.ErrStatus
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *scene) answer(r *http.Request) any {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Method != http.MethodGet {
		if s.writes = append(s.writes, r.Method+" "+r.URL.Path); r.Method == http.MethodDelete {
			s.objects = slices.DeleteFunc(s.objects, func(o client.Object) bool { return strings.HasSuffix(r.URL.Path, "/"+o.GetName()) })
			return metav1.Status{APIVersion: "v1", Kind: "Status", Status: metav1.StatusSuccess}
		}
		return apierrors.NewMethodNotSupported(schema.GroupResource{}, r.Method)
	}
	s.reads = append(s.reads, r.URL.Path)
	if r.URL.Path == "/apis/"+v1alpha1.GroupVersion.Group {
		return metav1.APIGroup{APIVersion: "v1", Kind: "APIGroup", Versions: []metav1.GroupVersionForDiscovery{{Version: "v1alpha1"}}}
	}
	path := apiPath.FindStringSubmatch(r.URL.Path)
	if path == nil || sceneKinds[path[4]] == "" {
		return apierrors.NewNotFound(schema.GroupResource{}, r.URL.Path)
	}
	kind, namespace, name := schema.GroupVersionKind{Group: path[1], Version: path[2], Kind: sceneKinds[path[4]]}, path[3], path[5]
	if path[4] == s.denied {
		return apierrors.NewForbidden(schema.GroupResource{Resource: s.denied}, name, fmt.Errorf(`User "ada" cannot list resource %q`, s.denied))
	}
	found := []client.Object{}
	_, onNode, _ := strings.Cut(r.URL.Query().Get("fieldSelector"), "spec.nodeName=")
	only, byName := strings.CutPrefix(r.URL.Query().Get("fieldSelector"), "metadata.name=")
	for _, object := range s.objects {
		if leader, is := object.(*coordinationv1.Lease); is && s.renewing {
			leader.Spec.RenewTime = new(metav1.NowMicro())
		}
		if byName && only != object.GetName() {
			continue
		}
		pod, _ := object.(*corev1.Pod)
		if strings.HasSuffix(fmt.Sprintf("%T", object), "."+kind.Kind) && (name == "" || name == object.GetName()) &&
			(namespace == "" || namespace == object.GetNamespace()) && (onNode == "" || pod.Spec.NodeName == onNode) {
			object = object.DeepCopyObject().(client.Object)
			object.GetObjectKind().SetGroupVersionKind(kind)
			found = append(found, object)
		}
	}
	switch {
	case name == "":
		return map[string]any{"apiVersion": kind.GroupVersion().String(), "kind": kind.Kind + "List", "items": found, "metadata": metav1.ListMeta{ResourceVersion: "1"}}
	case len(found) == 0:
		return apierrors.NewNotFound(schema.GroupResource{Resource: path[4]}, name)
	}
	return found[0]
}
