package plugin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

const (
	dryRunClient = "client"
	dryRunServer = "server"
)

// request is the flags with which add, drain and adopt ask for a lease.
type request struct {
	term
	name, owner, reason, selector string
	start, deleteAfter, maxNodes  string
	cordon, hold                  bool

	mode            choice
	evictionTimeout string
	onTimeout       choice
	force           bool

	dryRun  choice
	output  output
	wait    bool
	timeout time.Duration
}

// addTo adds the flags. Their defaults are the values that the request has.
func (r *request) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	r.term.addTo(flags)
	flags.StringVar(&r.reason, "reason", "", "Why, for whoever meets the taint (required)")
	flags.StringVar(&r.owner, "owner", "", "The team or person to ask (default: who you are)")
	flags.StringVarP(&r.selector, "selector", "l", "", "Choose nodes by label, and follow the labels")
	flags.StringVar(&r.name, "name", "", "The lease's name (default: from taint and node)")
	flags.BoolVar(&r.cordon, "cordon", r.cordon, "Hold the cordon too")
	flags.StringVar(&r.start, "start", "", "Begin at this time instead of now")
	flags.BoolVar(&r.hold, "hold", false, "At the end, keep the nodes and raise an alert")
	flags.StringVar(&r.deleteAfter, "delete-after", "", "Delete the lease this long after its end")
	flags.StringVar(&r.maxNodes, "max-nodes", "", "Replace the size limits with this many, or 50%")
	r.mode.addTo(cmd, "mode", "", "How NoExecute evicts", string(v1alpha1.ModeStaged), string(v1alpha1.ModeDrain), string(v1alpha1.ModeImmediate))
	flags.StringVar(&r.evictionTimeout, "eviction-timeout", "", "How long a pod may block")
	r.onTimeout.addTo(cmd, "on-timeout", "", "What happens then", string(v1alpha1.TimeoutWait), string(v1alpha1.TimeoutDelete))
	flags.BoolVar(&r.force, "force", false, "In Drain mode, evict pods with no controller too")
	r.dryRun.addTo(cmd, "dry-run", "", "Create nothing", dryRunClient, dryRunServer, "none")
	flags.Lookup("dry-run").NoOptDefVal = dryRunClient
	r.output.addTo(cmd, formatName)
	flags.BoolVar(&r.wait, "wait", true, "Wait for the operator to carry it out")
	flags.DurationVar(&r.timeout, "timeout", r.timeout, "Stop waiting after this long; the lease goes on")
}

// draft returns the lease that the command line asks for, without a name or an owner if it gives none.
func (r *request) draft(args []string, now time.Time) (*v1alpha1.NodeTaintLease, error) {
	l := &v1alpha1.NodeTaintLease{Name: r.name}
	spec := &l.Spec
	spec.Owner, spec.Reason, spec.Cordon = r.owner, r.reason, r.cordon
	var taintErr, selectorErr, startErr, deleteErr, evictionErr error
	spec.NodeNames, spec.Taints, taintErr = splitArguments(args)
	spec.NodeSelector, selectorErr = parseSelector(r.selector)
	spec.StartTime, startErr = parseTime("--start", r.start)
	spec.DeleteAfter, deleteErr = parseDuration("--delete-after", r.deleteAfter)
	spec.Eviction, evictionErr = r.eviction()
	if err := cmp.Or(taintErr, r.applyTo(spec, now), selectorErr, startErr, deleteErr, evictionErr); err != nil {
		return nil, err
	}
	switch {
	case strings.TrimSpace(r.reason) == "":
		return nil, errors.New(`the lease needs a reason; add one such as --reason "Replace NVMe, INC-4211"`)
	case spec.NodeSelector != nil && len(spec.NodeNames) > 0:
		return nil, fmt.Errorf("both -l and the node %q are given; choose nodes one way, and put a reason of several words in quotes", spec.NodeNames[0])
	}
	if r.hold {
		spec.OnExpiry = v1alpha1.ExpiryHold
	}
	if r.maxNodes != "" {
		spec.MaxNodes = v1alpha1.NewNodeCount(r.maxNodes)
	}
	return l, nil
}

func (r *request) eviction() (*v1alpha1.Eviction, error) {
	timeout, err := parseDuration("--eviction-timeout", r.evictionTimeout)
	eviction := v1alpha1.Eviction{Mode: v1alpha1.EvictionMode(r.mode.value), Timeout: timeout, OnTimeout: v1alpha1.TimeoutAction(r.onTimeout.value)}
	if r.force {
		eviction.UnmanagedPods = v1alpha1.PodEvict
	}
	if eviction == (v1alpha1.Eviction{}) {
		return nil, err
	}
	return &eviction, err
}

// fillIn gives the lease a name and an owner, where the command line has not.
func (r *request) fillIn(ctx context.Context, a *app, l *v1alpha1.NodeTaintLease) error {
	if len(l.Spec.NodeNames) == 0 && l.Spec.NodeSelector == nil {
		return errors.New("no node is given; name some, or choose them with -l")
	}
	if l.Spec.Owner == "" {
		l.Spec.Owner = a.whoAmI(ctx)
	}
	if l.Name == "" {
		l.Name = nameFor(l.Spec)
	}
	return nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// nameFor derives a name from what is held where, so that a command that is repeated meets its own lease.
func nameFor(spec v1alpha1.NodeTaintLeaseSpec) string {
	what := "cordon"
	if len(spec.Taints) > 0 {
		what = notInName.ReplaceAllString(strings.ToLower(path.Base(string(spec.Taints[0].Key))), "-")
	}
	if len(spec.NodeNames) == 1 && len(spec.NodeNames[0]) <= 128 {
		return what + "-" + spec.NodeNames[0]
	}
	return what + "-" + fingerprint(spec)
}

// fingerprint is the same for leases that put the same on the same nodes.
func fingerprint(spec v1alpha1.NodeTaintLeaseSpec) string {
	identity := fmt.Sprint(slices.Sorted(slices.Values(spec.NodeNames)), metav1.FormatLabelSelector(spec.NodeSelector.LabelSelector()), spec.Taints, spec.Cordon)
	return fmt.Sprintf("%.3x", sha256.Sum256([]byte(identity)))
}
