package manifest

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	kjson "sigs.k8s.io/json"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/scan"
)

// Object is a Kubernetes object in a file.
type Object struct {
	audit.Object
	File *File
	// Value is a workload, a node, a namespace or one of our kinds. It is nil for other kinds, and if it cannot be decoded.
	Value runtime.Object
	// Refusals say why the API server would refuse it, as far as taints, tolerations and our own kinds go.
	Refusals []Refusal

	declaresTaints bool
	// poolTaints are those of a node template, such as a Karpenter NodePool.
	poolTaints []corev1.Taint
	doc        *document
	// path leads from the document's root to the object, which may be an item of a List.
	path []string
}

var kinds = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(corev1.SchemeGroupVersion, &corev1.Pod{}, &corev1.Node{}, &corev1.Namespace{})
	scheme.AddKnownTypes(appsv1.SchemeGroupVersion, &appsv1.Deployment{}, &appsv1.StatefulSet{}, &appsv1.DaemonSet{}, &appsv1.ReplicaSet{})
	scheme.AddKnownTypes(batchv1.SchemeGroupVersion, &batchv1.Job{}, &batchv1.CronJob{})
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	return scheme
}()

// collect finds the objects in a decoded value. The items of a typed list take their kind from it.
func (f *File) collect(doc *document, value any, path []string, apiVersion, kind string) {
	if items, isList := value.([]any); isList {
		for i, item := range items {
			f.collect(doc, item, append(slices.Clip(path), strconv.Itoa(i)), apiVersion, kind)
		}
	}
	fields, _ := value.(map[string]any)
	loose := &unstructured.Unstructured{Object: fields}
	apiVersion, kind = cmp.Or(loose.GetAPIVersion(), apiVersion), cmp.Or(loose.GetKind(), kind)
	switch itemKind, isList := strings.CutSuffix(kind, "List"); {
	case fields == nil || kind == "":
	case isList && fields["items"] != nil:
		f.collect(doc, fields["items"], append(slices.Clip(path), "items"), apiVersion, itemKind)
	default:
		o := &Object{File: f, doc: doc, path: path}
		o.Kind, o.Namespace, o.Name = kind, loose.GetNamespace(), cmp.Or(loose.GetName(), loose.GetGenerateName())
		o.decode(schema.FromAPIVersionAndKind(apiVersion, kind), fields)
		f.Objects = append(f.Objects, o)
	}
}

func (o *Object) decode(kind schema.GroupVersionKind, fields map[string]any) {
	value, err := kinds.New(kind)
	ours := kind.Group == v1alpha1.GroupVersion.Group
	o.declaresTaints = ours || kind.Kind == "Node"
	switch {
	case ours:
		fields["apiVersion"], fields["kind"] = kind.ToAPIVersionAndKind()
		if o.Refusals = validate(kind, fields); len(o.Refusals) > 0 {
			return
		}
	case kind.Version == "" && fields["spec"] != nil:
		o.Refusals = []Refusal{{Field: "apiVersion", Message: "it is missing"}}
		return
	case err != nil:
		o.Refusals = misspeltKind(kind)
		o.declaresTaints = len(o.Refusals) > 0
		if o.poolTaints, err = scan.TemplateTaints(kind, fields); err != nil {
			o.File.hidesTaints = true
		}
		return
	default:
		// Elsewhere an object may hold ${VARIABLES}, ciphertext or newer fields, and that is none of our business.
		path := []string{"spec"}
		if workload, ok := audit.WorkloadOf(value); ok {
			path = workload.Path
		}
		fields = narrow(fields, path)
	}
	o.fill(value, fields)
}

// fill decodes the fields into the value, which becomes the object's unless a field has the wrong type.
func (o *Object) fill(value runtime.Object, fields map[string]any) {
	data, _ := json.Marshal(fields) // They were decoded from JSON.
	unknown, err := kjson.UnmarshalStrict(data, value, kjson.DisallowUnknownFields)
	if err != nil {
		o.Refusals = []Refusal{typeRefusal(err)}
		return
	}
	for _, err := range unknown {
		if field, ok := err.(kjson.FieldError); ok && strings.Contains(field.FieldPath(), "tolerations[") { //nolint:errorlint // The decoder wraps none.
			o.Refusals = append(o.Refusals, Refusal{Field: field.FieldPath(), Message: unknownField})
		}
	}
	if workload, ok := audit.WorkloadOf(value); ok && slices.ContainsFunc(workload.Tolerations(), unrendered) {
		o.File.Template = true
	}
	if node, ok := value.(*corev1.Node); ok {
		o.Refusals = append(o.Refusals, validateNode(node)...)
	}
	o.Value = value
}

func unrendered(t corev1.Toleration) bool {
	return strings.Contains(t.Key+t.Value+string(t.Operator)+string(t.Effect), "{{")
}

// scheduling names the fields of a pod's or a node's spec that the audit reads.
var scheduling = []string{
	"tolerations", "nodeName", "nodeSelector", "affinity", "priorityClassName", "serviceAccountName", "hostNetwork",
	"taints", "unschedulable",
}

// narrow keeps the metadata along the path, and the scheduling fields at its end.
func narrow(fields map[string]any, path []string) map[string]any {
	if len(path) == 0 {
		return only(fields, scheduling...)
	}
	metadata, _ := fields["metadata"].(map[string]any)
	next, _ := fields[path[0]].(map[string]any)
	return map[string]any{
		"metadata": only(metadata, "name", "namespace", "labels", "annotations", "ownerReferences"),
		path[0]:    narrow(next, path[1:]),
	}
}

func only(fields map[string]any, names ...string) map[string]any {
	kept := maps.Clone(fields)
	maps.DeleteFunc(kept, func(name string, _ any) bool { return !slices.Contains(names, name) })
	return kept
}
