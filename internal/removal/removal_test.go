package removal_test

import (
	"encoding/json"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/taintkeeper/taintkeeper/internal/removal"
)

func TestEachEditAddsToTheRecord(t *testing.T) {
	g := NewWithT(t)
	a, b, c, d := corev1.Toleration{Key: "a"}, corev1.Toleration{Key: "b"}, corev1.Toleration{Key: "c", TolerationSeconds: new(int64(5))}, corev1.Toleration{Key: "d"}
	web := &appsv1.Deployment{ResourceVersion: "1"}
	web.Spec.Template.Spec.Tolerations = []corev1.Toleration{a, b, c, d}
	now := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

	for _, indexes := range [][]int{{0, 2}, {1}} {
		now = now.Add(time.Hour)
		edit := removal.Edit{Workload: web, Path: []string{"spec", "template", "spec"}, Tolerations: web.Spec.Template.Spec.Tolerations, Indexes: indexes}
		text, err := edit.Patch(now)
		g.Expect(err).NotTo(HaveOccurred())
		patch, err := jsonpatch.DecodePatch(text)
		g.Expect(err).NotTo(HaveOccurred())
		before, err := json.Marshal(web)
		g.Expect(err).NotTo(HaveOccurred())
		after, err := patch.Apply(before)
		g.Expect(err).NotTo(HaveOccurred())
		web = &appsv1.Deployment{}
		g.Expect(json.Unmarshal(after, web)).To(Succeed())
	}
	g.Expect(web.Spec.Template.Spec.Tolerations).To(Equal([]corev1.Toleration{b}))
	g.Expect(removal.Read(web)).To(Equal(removal.Record{Version: 1, Time: now, Tolerations: []corev1.Toleration{a, c, d}}))
}

func TestWhenAWorkloadHasRolledOut(t *testing.T) {
	edited, two := metav1.ObjectMeta{Generation: 2}, new(int32(2))
	deployment := func(observed int64, all, updated, available int32) runtime.Object {
		return &appsv1.Deployment{ObjectMeta: edited, Spec: appsv1.DeploymentSpec{Replicas: two},
			Status: appsv1.DeploymentStatus{ObservedGeneration: observed, Replicas: all, UpdatedReplicas: updated, AvailableReplicas: available}}
	}
	set := func(strategy appsv1.StatefulSetUpdateStrategy, updated int32) runtime.Object {
		return &appsv1.StatefulSet{ObjectMeta: edited, Spec: appsv1.StatefulSetSpec{Replicas: two, UpdateStrategy: strategy},
			Status: appsv1.StatefulSetStatus{ObservedGeneration: 2, UpdatedReplicas: updated, AvailableReplicas: 2}}
	}
	daemons := func(updated, available int32) runtime.Object {
		return &appsv1.DaemonSet{ObjectMeta: edited,
			Status: appsv1.DaemonSetStatus{ObservedGeneration: 2, DesiredNumberScheduled: 2, UpdatedNumberScheduled: updated, NumberAvailable: available}}
	}
	partitioned := appsv1.StatefulSetUpdateStrategy{RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(1))}}
	for name, tc := range map[string]struct {
		workload runtime.Object
		want     bool
	}{
		"a Deployment that is done":            {deployment(2, 2, 2, 2), true},
		"one whose controller has not seen it": {deployment(1, 2, 2, 2), false},
		"one with an old pod left":             {deployment(2, 3, 2, 2), false},
		"one with a new pod not available":     {deployment(2, 2, 2, 1), false},
		"a StatefulSet half way":               {set(appsv1.StatefulSetUpdateStrategy{}, 1), false},
		"one at its partition":                 {set(partitioned, 1), true},
		"one that waits for deletions":         {set(appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}, 0), true},
		"a DaemonSet that is done":             {daemons(2, 2), true},
		"one half way":                         {daemons(1, 2), false},
		"one with a pod not available":         {daemons(2, 1), false},
	} {
		NewWithT(t).Expect(removal.RolledOut(tc.workload)).To(Equal(tc.want), name)
	}
}
