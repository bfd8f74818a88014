package admission

import (
	"context"
	"errors"
	"fmt"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/taintkeeper/taintkeeper/internal/pool"
	"github.com/taintkeeper/taintkeeper/internal/registration"
)

var errNotLoaded = errors.New("the API server has yet to load the registration; " +
	"it needs the admission plugins MutatingAdmissionWebhook and ValidatingAdmissionPolicy")

// outcome is how far one pass got.
type outcome struct {
	// err is why the policies are not in force.
	err error
	// unanchored is true if nothing may be registered, and excluding if the admission policies are stored.
	unanchored, excluding bool
	certificateDue        time.Time
}

// register stores what the policies need, and checks that the API server applies it. Exclusion goes first,
// so that a new member has the right to a toleration before it is given one.
func (r *reconciler) register(ctx context.Context, set *pool.Set, now time.Time) outcome {
	owner := anchor()
	if err := r.fetch(ctx, owner); err != nil {
		return outcome{err: err}
	}
	plan := registration.NewPlan()
	anchored := owner.UID != "" && owner.DeletionTimestamp == nil
	if anchored {
		if err := r.tie(ctx, owner); err != nil {
			return outcome{err: err}
		}
		if err := r.vet(ctx, set); err != nil {
			return outcome{err: err}
		}
		plan.AddNodeGuard()
		plan.AddExclusion(set)
	}
	var errs []error
	for _, stored := range registration.AdmissionPolicies() {
		err := r.fetch(ctx, stored)
		if err == nil {
			err = r.conform(ctx, stored, plan.Wanted(stored), owner)
		}
		errs = append(errs, err)
	}
	o := outcome{err: errors.Join(errs...), unanchored: !anchored}
	o.excluding = anchored && o.err == nil

	webhook := registration.Webhook()
	err := r.fetch(ctx, webhook)
	switch {
	case err != nil:
	case !anchored || len(set.Policies) == 0:
		err = r.conform(ctx, webhook, nil, owner)
	default:
		o.certificateDue, err = r.registerWebhook(ctx, set, plan, webhook, owner, now)
	}
	o.err = errors.Join(o.err, err)
	return o
}

// registerWebhook returns when the certificate is next due. Pods are first intercepted only after the API server
// has shown that it can call us, since a webhook that it cannot reach would block them.
func (r *reconciler) registerWebhook(ctx context.Context, set *pool.Set, plan *registration.Plan,
	stored *admissionv1.MutatingWebhookConfiguration, owner *rbacv1.ClusterRole, now time.Time,
) (time.Time, error) {
	keyring, err := r.keepCertificate(ctx, owner, now)
	if err != nil {
		return time.Time{}, err
	}
	bundle := keyring.Bundle()
	intercept := registration.Intercepts(stored) || r.proven != nil
	plan.AddWebhook(set, r.endpoint, bundle, intercept)
	if err := r.conform(ctx, stored, plan.Wanted(stored), owner); err != nil {
		return time.Time{}, err
	}
	if err := r.prove(ctx, plan, set.Policies[0].Name); err != nil {
		return time.Time{}, err
	}
	r.trusted = string(bundle)
	if !intercept {
		return time.Time{}, errNotLoaded
	}
	return keyring.Due(), nil
}

func (r *reconciler) prove(ctx context.Context, plan *registration.Plan, policy string) error {
	if r.proven.Equal(plan.Tokens) {
		return nil
	}
	tokens, err := r.prober.probe(ctx, policy)
	switch {
	case err != nil && r.server.listenError() != nil:
		return r.server.listenError()
	case err != nil:
		return fmt.Errorf("%s: %w", r.endpoint.Advice(), err)
	case !tokens.Equal(plan.Tokens):
		return errNotLoaded
	}
	r.proven = tokens
	return nil
}
