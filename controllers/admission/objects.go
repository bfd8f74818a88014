package admission

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/taintkeeper/taintkeeper/internal/certificate"
	"github.com/taintkeeper/taintkeeper/internal/registration"
)

// fetch reads an object live. One that does not exist is left with no UID.
func (r *reconciler) fetch(ctx context.Context, object client.Object) error {
	if err := r.live.Get(ctx, client.ObjectKeyFromObject(object), object); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading %s: %w", object.GetName(), err)
	}
	return nil
}

// tie sees to it that an uninstall deletes the anchor. Nothing may be registered before that.
func (r *reconciler) tie(ctx context.Context, anchor *rbacv1.ClusterRole) error {
	before := anchor.DeepCopy()
	if !registration.TieAnchor(anchor, r.namespace) {
		return nil
	}
	if err := r.client.Patch(ctx, anchor, client.MergeFrom(before)); err != nil {
		return fmt.Errorf("labelling the ClusterRole %s for OLM to delete at an uninstall: %w", anchor.Name, err)
	}
	log.FromContext(ctx).Info("Labelled the anchor for OLM to delete at an uninstall", "namespace", r.namespace)
	return nil
}

// conform makes a fetched object as wanted, which is nil if it should not exist.
func (r *reconciler) conform(ctx context.Context, stored, wanted client.Object, owner *rbacv1.ClusterRole) error {
	exists := stored.GetUID() != ""
	if wanted != nil {
		wanted.SetOwnerReferences([]metav1.OwnerReference{
			{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRole", Name: owner.Name, UID: owner.UID},
		})
	}
	var err error
	switch {
	case wanted == nil && exists:
		err = client.IgnoreNotFound(r.client.Delete(ctx, stored))
	case wanted != nil && !exists:
		err = r.create(ctx, wanted)
	case wanted != nil && registration.Conform(stored, wanted):
		// Unlike an apply, an update also removes what someone else has added.
		err = r.client.Update(ctx, stored)
	default:
		return nil
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", stored.GetName(), err)
	}
	log.FromContext(ctx).Info("Wrote an admission object", "kind", fmt.Sprintf("%T", stored), "name", stored.GetName(), "removed", wanted == nil)
	r.proven, r.waitingSince = nil, time.Time{}
	return nil
}

func (r *reconciler) create(ctx context.Context, object client.Object) error {
	kind, err := r.client.GroupVersionKindFor(object)
	if err != nil {
		return err
	}
	object.GetObjectKind().SetGroupVersionKind(kind)
	manifest, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return r.client.Patch(ctx, object, client.RawPatch(types.ApplyPatchType, manifest), client.ForceOwnership)
}

// errNoNamespace says that the Secret has nowhere to go.
var errNoNamespace = errors.New("the operator's namespace does not exist")

// keepCertificate takes the certificate one step on if that is due, and returns what is stored.
func (r *reconciler) keepCertificate(ctx context.Context, owner *rbacv1.ClusterRole, now time.Time) (certificate.Keyring, error) {
	stored := registration.Secret(r.namespace)
	if err := r.fetch(ctx, stored); err != nil {
		return nil, err
	}
	host, keyring := r.endpoint.Host(), certificate.Keyring(stored.Data)
	var err error
	if remembered := r.server.keyring(); !keyring.Usable(host, now) && remembered.Usable(host, now) {
		// The Secret was deleted or damaged. To start afresh would refuse pods until the new bundle is loaded.
		keyring, err = remembered.Renew(host, now)
	} else {
		keyring, err = keyring.Advance(host, now, r.trusted == string(keyring.Bundle()))
	}
	if err != nil {
		return nil, fmt.Errorf("making a certificate: %w", err)
	}
	wanted := registration.Secret(r.namespace)
	wanted.Type, wanted.Data = corev1.SecretTypeTLS, keyring
	err = r.conform(ctx, stored, wanted, owner)
	if apierrors.IsNotFound(err) && stored.UID == "" {
		err = errNoNamespace
	}
	return keyring, err
}
