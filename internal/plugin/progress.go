package plugin

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

// liveDetails keeps a redrawn block inside a terminal of 24 lines.
const liveDetails = 5

// progress shows how something stands as it changes: in place on a terminal, and elsewhere as a log of what is new.
type progress struct {
	out  *screen.Screen
	now  func() time.Time
	last sets.Set[string]
}

func (p *progress) show(headline string, details []string) {
	if p.out.Width > 0 {
		p.out.Redraw(func(s *screen.Screen) {
			s.Printf(screen.Bold, "%s", headline)
			for _, detail := range details[:min(len(details), liveDetails)] {
				s.Bullet(screen.Yellow, fmt.Sprintf("%.220s", detail))
			}
			if more := len(details) - liveDetails; more > 0 {
				s.Bullet(screen.Yellow, fmt.Sprintf("and %d more", more))
			}
		})
		return
	}
	lines := append([]string{headline}, details...)
	for _, line := range lines {
		if !p.last.Has(line) {
			p.out.Verbatim(screen.Plain, p.now().Format(time.TimeOnly)+" "+line)
		}
	}
	p.last = sets.New(lines...)
}

// followLease shows a lease's progress until it is carried out or needs a person.
func (a *app) followLease(ctx context.Context, out *screen.Screen, name string, timeout time.Duration) error {
	p := &progress{out: out, now: a.Now}
	return follow(ctx, a, &v1alpha1.NodeTaintLeaseList{}, name, timeout, func(l *v1alpha1.NodeTaintLease) (bool, error) {
		state, details := ready(l.Status.Observed), messages(l.Status.Blockers)
		headline := leaseProgress(l)
		if l.Status.Phase != v1alpha1.LeaseDraining && state.Status != metav1.ConditionTrue && len(details) == 0 || state.Reason == "Paused" {
			details = append(details, state.Message)
		}
		p.show(headline, details)
		switch {
		case state.Status == metav1.ConditionTrue && l.Status.Phase == v1alpha1.LeaseExpired:
			return true, answerNof("Lease %s has expired, and holds no node.", name)
		case state.Status == metav1.ConditionTrue:
			for _, message := range messages(l.Status.Staying) {
				out.Bullet(screen.Plain, message)
			}
			return true, a.settled(out, l)
		case stalled(l.Status.Observed):
			return true, answerNof("Lease %s needs a person, and goes on meanwhile. Follow it with kubectl taintkeeper status lease/%[1]s --watch", name)
		}
		return false, nil
	})
}

func leaseProgress(l *v1alpha1.NodeTaintLease) string {
	nodes, pods := l.Status.Nodes, l.Status.Pods
	total := phrase.Count(max(nodes.Selected, nodes.Held), "node")
	if l.Status.Phase != v1alpha1.LeaseDraining && l.Status.Phase != v1alpha1.LeaseDrained {
		return fmt.Sprintf("%s: %d of %s held", l.Status.Phase, nodes.Held, total)
	}
	text := fmt.Sprintf("%s: %d of %s empty", l.Status.Phase, nodes.Drained, total)
	if pods.Remaining > 0 {
		text += ", " + phrase.Count(pods.Remaining, "pod") + " to go"
	}
	if pods.Blocked > 0 {
		text += fmt.Sprintf(", %d blocked", pods.Blocked)
	}
	return text
}

// followWindow shows a roll's progress until the window has nothing in hand or needs a person.
func (a *app) followWindow(ctx context.Context, name string, timeout time.Duration) error {
	p := &progress{out: a.out, now: a.Now}
	return follow(ctx, a, &v1alpha1.MaintenanceWindowList{}, name, timeout, func(w *v1alpha1.MaintenanceWindow) (bool, error) {
		state := ready(w.Status.Observed)
		var details []string
		for _, turn := range w.Status.Turns {
			details = append(details, strings.TrimSuffix(fmt.Sprintf("%s: %s, %s", turn.Node, turn.Stage, turn.Message), ", "))
		}
		if w.Status.Phase == v1alpha1.WindowWaiting || state.Status == metav1.ConditionTrue {
			details = append(details, state.Message)
		}
		p.show(fmt.Sprintf("%s: %s", w.Status.Phase, windowProgress(w)), details)
		switch {
		case stalled(w.Status.Observed):
			return true, answerNof("Window %s needs a person: %s", name, state.Message)
		case state.Status != metav1.ConditionTrue:
			return false, nil
		case w.Status.Nodes.Failed > 0 || w.Status.Phase == v1alpha1.WindowExpired || (w.Status.Run != nil && w.Status.Nodes.Pending > 0):
			return true, answerNof("Window %s has not done all its nodes.", name)
		}
		return true, nil
	})
}

func windowProgress(w *v1alpha1.MaintenanceWindow) string {
	nodes := w.Status.Nodes
	text := fmt.Sprintf("%d of %s done", nodes.Done, phrase.Count(nodes.Total, "node"))
	if nodes.Failed > 0 {
		text += fmt.Sprintf(", %d failed", nodes.Failed)
	}
	return text
}

func messages(blockers []v1alpha1.Blocker) []string {
	var texts []string
	for _, blocker := range blockers {
		texts = append(texts, blocker.Message)
	}
	return texts
}

// sentence begins the text with a capital and ends it with a stop.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
