package eviction

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/internal/drain"
)

// +kubebuilder:rbac:groups=storage.k8s.io,resources=volumeattachments,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get

const byNode = "spec.nodeName"

func indexAttachments(ctx context.Context, mgr ctrl.Manager) error {
	return mgr.GetFieldIndexer().IndexField(ctx, &storagev1.VolumeAttachment{}, byNode, func(object client.Object) []string {
		return []string{object.(*storagev1.VolumeAttachment).Spec.NodeName}
	})
}

func (e *Evictor) attachmentChanged(before, after *storagev1.VolumeAttachment) {
	e.changed.Send(cmp.Or(after, before).Spec.NodeName)
}

// attachedVolumes names the volumes attached to the node, sorted. An inline volume goes by its attachment's name.
func (e *Evictor) attachedVolumes(ctx context.Context, node string) ([]string, error) {
	var attachments storagev1.VolumeAttachmentList
	if err := e.cached.List(ctx, &attachments, client.MatchingFields{byNode: node}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the node's volumes: %w", err)
	}
	volumes := make([]string, len(attachments.Items))
	for i, attachment := range attachments.Items {
		volumes[i] = ptr.Deref(attachment.Spec.Source.PersistentVolumeName, attachment.Name)
	}
	slices.Sort(volumes)
	return volumes, nil
}

// volumesOf names the volumes that the pods use. A bound claim never changes its volume, so each is read once.
func (e *Evictor) volumesOf(ctx context.Context, s *site, pods []*corev1.Pod) (sets.Set[string], error) {
	volumes := sets.New[string]()
	for _, pod := range pods {
		for _, name := range drain.Claims(pod) {
			key := types.NamespacedName{Namespace: pod.Namespace, Name: name}
			if s.volumes[key] == "" {
				claim, err := e.api.CoreV1().PersistentVolumeClaims(pod.Namespace).Get(ctx, name, metav1.GetOptions{})
				if client.IgnoreNotFound(err) != nil {
					return nil, fmt.Errorf("reading claim %s: %w", key, err)
				}
				s.volumes[key] = claim.Spec.VolumeName
			}
			volumes.Insert(s.volumes[key])
		}
	}
	return volumes, nil
}

// TrimAttachment returns the part of a VolumeAttachment that the evictor reads.
func TrimAttachment(attachment *storagev1.VolumeAttachment) *storagev1.VolumeAttachment {
	return &storagev1.VolumeAttachment{
		Name: attachment.Name, ResourceVersion: attachment.ResourceVersion,
		Spec: storagev1.VolumeAttachmentSpec{
			NodeName: attachment.Spec.NodeName,
			Source:   storagev1.VolumeAttachmentSource{PersistentVolumeName: attachment.Spec.Source.PersistentVolumeName},
		},
	}
}
