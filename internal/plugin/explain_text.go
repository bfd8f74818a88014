package plugin

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/explain"
	"github.com/taintkeeper/taintkeeper/internal/inventory"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

// fewBarriers is how many taints an explanation goes into without -o wide.
const fewBarriers = 5

func (a *app) printPending(name string, p *explain.Pending, o output) {
	switch {
	case p.TaintsAreCause:
		a.out.Printf(screen.Red, "%s is Pending: taints close every node that it selects (%s).", name, phrase.Count(p.Selected, "node"))
	case len(p.Gates) > 0:
		a.out.Printf(screen.Bold, "%s is Pending, and taints are not the cause: it has the scheduling gates %s.", name, strings.Join(p.Gates, ", "))
	case p.Selected == 0:
		a.out.Printf(screen.Bold, "%s is Pending, and taints are not the cause: no node matches its node selector and affinity.", name)
	default:
		a.out.Printf(screen.Bold, "%s is Pending, and taints are not the cause: of the %s that it selects, they leave %d open to it.",
			name, phrase.Count(p.Selected, "node"), p.Open)
	}
	if !p.TaintsAreCause && p.Scheduler != "" {
		a.out.Blank()
		a.out.Printf(screen.Plain, "The scheduler says: %s", p.Scheduler)
	}
	if !p.TaintsAreCause && !o.wide() {
		var lines []string
		for _, b := range p.Barriers[:min(len(p.Barriers), fewBarriers)] {
			lines = append(lines, fmt.Sprintf("%s on %s (%s)", b.Name(), phrase.Count(len(b.Nodes), "node"), ownerOf(b.Entry)))
		}
		a.out.Section("Other nodes are closed to it by (-o wide says more):", screen.Plain, lines)
		return
	}
	for i, b := range p.Barriers {
		a.out.Blank()
		if i == fewBarriers && !o.wide() {
			a.out.Printf(screen.Plain, "-o wide shows %d more.", len(p.Barriers)-i)
			return
		}
		a.printBarrier(b, o)
	}
}

func (a *app) printBarrier(b explain.Barrier, o output) {
	a.out.Printf(screen.Bold, "%s on %s: %s", b.Name(), phrase.Count(len(b.Nodes), "node"), o.names(b.Nodes, 3))
	a.printKeeper(b.Entry)
	a.printNearMiss(b.NearMiss)
	if b.GivenBy != "" {
		a.out.Field("Policy", "TolerationPolicy "+b.GivenBy+" gives new pods the toleration; have this one made again")
	}
	if b.ReservedBy != "" {
		a.out.Field("Reserved", "TolerationPolicy "+b.ReservedBy+" keeps it for its members; ask its owner before you tolerate it")
	}
	a.out.Field("Tolerate", asYAML(b.Toleration))
}

func (a *app) printNearMiss(near *explain.NearMiss) {
	if near != nil {
		a.out.Field("Nearly", fmt.Sprintf("the pod tolerates %s; %s", audit.Describe(near.Toleration), near.Fix))
	}
}

func (a *app) printPlaced(name string, p *explain.Placed, o output) {
	verdict, style := a.verdict(p)
	a.out.Printf(style, "%s is on %s, and %s.", name, p.Node, verdict)
	var later []string
	for i, e := range p.Evictions {
		switch {
		case !e.Upcoming || i == 0 || o.wide():
			a.printEviction(e)
		case e.Outcome != preview.Stays:
			later = append(later, fmt.Sprintf("%s (%s), %s", holderOf(e.Entry), e.Owner, a.due(e)))
		}
	}
	a.out.Section("It would also have to leave for (-o wide says more):", screen.Plain, later)
	a.out.Blank()
	if p.FailoverSeconds == nil {
		a.out.Printf(screen.Plain, "If the node becomes unreachable, the pod stays.")
	} else {
		a.out.Printf(screen.Plain, "If the node becomes unreachable, the pod is deleted after %s.", phrase.Span(time.Duration(*p.FailoverSeconds)*time.Second))
	}
}

func (a *app) printEviction(e explain.Eviction) {
	a.out.Blank()
	if e.Upcoming {
		a.out.Printf(screen.Bold, "%s, still to come", e.Name())
	} else {
		a.out.Printf(screen.Bold, "%s", e.Name())
	}
	a.printKeeper(e.Entry)
	a.out.Field("The pod", e.Why)
	if e.Outcome != preview.Stays {
		a.out.Field("Due", strings.TrimPrefix(a.due(e), "at "))
		a.printNearMiss(e.NearMiss)
		a.out.Field("To stay", "tolerate "+asYAML(e.Toleration)+" first in its list")
	}
}

func (a *app) verdict(p *explain.Placed) (string, screen.Style) {
	i := slices.IndexFunc(p.Evictions, func(e explain.Eviction) bool { return e.Outcome != preview.Stays && !e.Paused })
	switch {
	case p.Terminating:
		return "is terminating", screen.Yellow
	case p.NodeMissing:
		return "that node does not exist", screen.Red
	case i >= 0 && p.Evictions[i].Upcoming:
		return "will have to leave " + a.due(p.Evictions[i]), screen.Yellow
	case i >= 0 && p.Evictions[i].Outcome == preview.Blocked:
		return "is due to leave " + a.due(p.Evictions[i]) + ", but is blocked", screen.Red
	case i >= 0:
		return "will be evicted " + a.due(p.Evictions[i]), screen.Red
	case slices.ContainsFunc(p.Evictions, func(e explain.Eviction) bool { return e.Outcome != preview.Stays }):
		return "its eviction is paused", screen.Yellow
	}
	return "no taint, lease or window will evict it", screen.Green
}

func (a *app) due(e explain.Eviction) string {
	now := a.Now()
	switch {
	case e.Paused:
		return "once the pause is over, and not before " + phrase.Moment(e.Due, now)
	case e.Due.Sub(now) < time.Second && e.Upcoming:
		return "when the node is taken, which can be any moment"
	case e.Due.Sub(now) < time.Second:
		return "now"
	case e.Upcoming:
		return "no sooner than " + phrase.Moment(e.Due, now)
	}
	return "at " + phrase.Moment(e.Due, now)
}

func (a *app) printNode(r explain.NodeReport, o output) {
	if len(r.Needs) == 0 {
		a.out.Printf(screen.Green, "Node %s is open: no taint keeps a pod off it.", r.Name)
	} else {
		a.out.Printf(screen.Yellow, "Node %s is closed to pods that do not tolerate its taints.", r.Name)
	}
	if r.Down {
		a.out.Printf(screen.Red, "It is not Ready.")
	}
	if r.BusyWith != "" {
		a.out.Printf(screen.Yellow, "%s is at work on it.", strings.TrimSuffix(sentence(r.BusyWith), "."))
	}
	if r.Exempt {
		a.out.Printf(screen.Plain, "It is exempt from windows, and from all but permanent leases.")
	}
	a.printKeepers(r.Taints)
	var needs, pools, coming []string
	for _, t := range r.Needs {
		needs = append(needs, asYAML(t))
	}
	for _, p := range r.Pools {
		pools = append(pools, describePool(p))
	}
	for _, next := range r.Upcoming {
		coming = append(coming, fmt.Sprintf("%s %s, from %s; %s: %s", next.Kind, next.Name, phrase.Moment(next.Start, a.Now()), next.Owner, next.Reason))
	}
	a.out.Section("A new pod needs all of these tolerations:", screen.Plain, needs)
	a.out.Section("Policies give them to:", screen.Plain, pools)
	a.out.Section("Coming:", screen.Plain, coming)
	a.printPods(r.Pods, a.Now(), o)
}

// printKeepers prints the taints, with those of one lease under one heading.
func (a *app) printKeepers(entries []inventory.Entry) {
	var names []string
	for i, e := range entries {
		names = append(names, e.Name())
		if i+1 < len(entries) && e.Lease != "" && entries[i+1].Lease == e.Lease {
			continue
		}
		a.out.Blank()
		a.out.Printf(screen.Bold, "%s", strings.Join(names, ", "))
		a.printKeeper(e)
		names = nil
	}
}

func describePool(p explain.Pool) string {
	text := "pods in namespaces with " + metav1.FormatLabelSelector(p.Members.NamespaceSelector.LabelSelector())
	if p.Members.PodSelector != nil {
		text += ", labelled " + metav1.FormatLabelSelector(p.Members.PodSelector.LabelSelector())
	}
	if accounts := p.Members.ServiceAccountNames; len(accounts) > 0 {
		text += ", running as " + strings.Join(accounts, " or ")
	}
	if p.Exclusive {
		text += ", and nobody else"
	}
	return text + " (TolerationPolicy " + p.Policy + ")"
}

// printKeeper says whose a taint is, why, and until when.
func (a *app) printKeeper(e inventory.Entry) {
	owner := ownerOf(e)
	switch {
	case e.Unowned():
		owner = "UNOWNED: no lease or known system answers for it"
	case e.Lease != "":
		owner += " (" + holderOf(e) + ")"
	}
	a.out.Field("Owner", owner)
	a.out.Field("Reason", e.Reason)
	if e.Lease != "" {
		a.printEnd(e.Until)
	} else if !e.Since.IsZero() {
		a.out.Field("Age", ageOf(e, a.Now()))
	}
}

// holderOf names the window or the lease that holds a taint.
func holderOf(e inventory.Entry) string {
	if e.Window != "" {
		return "window " + e.Window
	}
	return "lease " + e.Lease
}

// asYAML writes a toleration so that it can be pasted into a pod's list.
func asYAML(t corev1.Toleration) string {
	if t.Operator == corev1.TolerationOpExists {
		return fmt.Sprintf("{key: %q, operator: Exists, effect: %s}", t.Key, t.Effect)
	}
	return fmt.Sprintf("{key: %q, value: %q, effect: %s}", t.Key, t.Value, t.Effect)
}
