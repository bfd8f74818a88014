// Package removal takes orphaned tolerations out of a workload's template: the patch, the record that undoes it, and
// the wait for the rollout.
package removal

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gomodules.xyz/jsonpatch/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

const version = 1

// Record is what clean-up has removed from one workload, as kept in its annotation.
type Record struct {
	Version int `json:"version"`
	// Time is that of the latest edit, or zero if there was none.
	Time        time.Time           `json:"time"`
	Tolerations []corev1.Toleration `json:"tolerations"`
}

// Read decodes the workload's record. A workload that was never edited has an empty one.
func Read(workload metav1.Object) (Record, error) {
	text, found := workload.GetAnnotations()[v1alpha1.RemovedTolerationsAnnotation]
	if !found {
		return Record{}, nil
	}
	var record Record
	err := json.Unmarshal([]byte(text), &record)
	if err == nil && record.Version != version {
		err = errors.New("it has another version")
	}
	if err != nil {
		return Record{}, fmt.Errorf("annotation %s is unreadable: %w", v1alpha1.RemovedTolerationsAnnotation, err)
	}
	return record, nil
}

// Has reports whether this toleration was removed before.
func (r Record) Has(t corev1.Toleration) bool {
	return slices.ContainsFunc(r.Tolerations, func(removed corev1.Toleration) bool { return removed.MatchToleration(&t) })
}

// Edit is the removal of some tolerations from one version of a workload.
type Edit struct {
	Workload metav1.Object
	// Path leads to the pod spec, which has Tolerations.
	Path        []string
	Tolerations []corev1.Toleration
	// Indexes are those of the tolerations that go, in ascending order.
	Indexes []int
}

// Removed returns the tolerations that go.
func (e Edit) Removed() []corev1.Toleration {
	removed := make([]corev1.Toleration, len(e.Indexes))
	for i, index := range e.Indexes {
		removed[i] = e.Tolerations[index]
	}
	return removed
}

// Patch returns a JSON patch that removes the tolerations and records them. It leaves alone every other field, those
// that this release does not know included, and meets a conflict if the workload has changed since it was read.
func (e Edit) Patch(now time.Time) ([]byte, error) {
	earlier, err := Read(e.Workload)
	if err != nil {
		return nil, err
	}
	record, err := json.Marshal(Record{version, now.UTC(), append(earlier.Tolerations, e.Removed()...)})
	if err != nil {
		return nil, err
	}
	patch := []jsonpatch.Operation{jsonpatch.NewOperation("replace", "/metadata/resourceVersion", e.Workload.GetResourceVersion())}
	if len(e.Workload.GetAnnotations()) == 0 {
		patch = append(patch, jsonpatch.NewOperation("add", "/metadata/annotations", struct{}{}))
	}
	annotation := "/metadata/annotations/" + strings.ReplaceAll(v1alpha1.RemovedTolerationsAnnotation, "/", "~1")
	patch = append(patch, jsonpatch.NewOperation("add", annotation, string(record)))
	for _, index := range slices.Backward(e.Indexes) {
		patch = append(patch, jsonpatch.NewOperation("remove", fmt.Sprintf("/%s/tolerations/%d", strings.Join(e.Path, "/"), index), nil))
	}
	return json.Marshal(patch)
}
