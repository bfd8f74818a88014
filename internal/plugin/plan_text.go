package plugin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

// fewPods is how many pods of each outcome are listed without -o wide.
const fewPods = 15

func (a *app) printReports(reports []preview.Report, o output) {
	now := a.Now()
	for i, r := range reports {
		if i > 0 {
			a.out.Blank()
		}
		a.out.Printf(screen.Bold, "%s %s", r.Kind, r.Name)
		a.out.Field("Carries", strings.Join(r.Carries, ", "))
		if len(r.Nodes)+len(r.Carries) > 0 {
			a.out.Field("Nodes", cmp.Or(o.names(r.Nodes, 12), "none"))
		}
		a.out.Field("Releases", o.names(r.Released, 12))
		if r.Start.Sub(now) > time.Second {
			a.out.Field("Begins", phrase.Moment(r.Start, now))
		}
		if !r.Start.IsZero() {
			a.printEnd(r.End)
		}
		for _, note := range r.Notes {
			a.out.Field("Note", note)
		}
		a.out.Field("Pods", countPods(r.Pods))
		var removals []string
		for _, f := range r.Removals {
			removals = append(removals, fmt.Sprintf("%s: %s; from %s", f.Object, f.Message, phrase.Moment(f.RemovalTime, now)))
		}
		a.out.Section("In the way:", screen.Red, r.Obstacles)
		a.out.Section("Its rules would remove:", screen.Yellow, removals)
		a.printPods(r.Pods, slices.MaxFunc([]time.Time{now, r.Start}, time.Time.Compare), o)
	}
}

func countPods(pods []preview.Pod) string {
	if len(pods) == 0 {
		return ""
	}
	counts, stranded := map[preview.Outcome]int{}, 0
	for _, pod := range pods {
		counts[pod.Outcome]++
		if pod.Stranded {
			stranded++
		}
	}
	text := fmt.Sprintf("%d would go, %d would block, %d would stay", counts[preview.Goes], counts[preview.Blocked], counts[preview.Stays])
	if stranded > 0 {
		text += fmt.Sprintf("; %d would have no node left", stranded)
	}
	return text
}

// printPods lists pods with the gravest first. Their deadlines count from the start.
func (a *app) printPods(pods []preview.Pod, start time.Time, o output) {
	rank := func(p preview.Pod) int {
		if p.Stranded && p.Outcome == preview.Goes {
			return 1
		}
		return 2 * slices.Index([]preview.Outcome{preview.Blocked, preview.Goes, preview.Stays}, p.Outcome)
	}
	table, listed, hidden := screen.NewTable("POD", "NODE", "FATE", "WHY"), map[int]int{}, 0
	for _, p := range slices.SortedStableFunc(slices.Values(pods), func(a, b preview.Pod) int { return cmp.Compare(rank(a), rank(b)) }) {
		if listed[rank(p)]++; listed[rank(p)] > fewPods && !o.wide() {
			hidden++
			continue
		}
		style, fate, why := screen.Plain, strings.ToLower(string(p.Outcome)), p.Why
		if wait := p.Due.Sub(start); wait >= time.Second {
			fate += " +" + phrase.Span(wait)
		}
		if p.Stranded {
			why += "; NO NODE LEFT that it selects and tolerates"
		}
		if p.Stranded || p.Outcome == preview.Blocked {
			style = screen.Red
		}
		table.Add(style, p.Namespace+"/"+p.Name, p.Node, fate, why)
	}
	a.out.Tables(true, table)
	if hidden > 0 {
		a.out.Printf(screen.Plain, "-o wide shows %d more.", hidden)
	}
}
