package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// watchers is what has become of everybody's watches so far.
type watchers struct {
	// dropped counts, by resource, those that the API server ended for falling behind.
	dropped map[string]int
	ended   cluster.Requests
}

func (t *trial) watchers(ctx context.Context) (watchers, error) {
	server, metricsErr := t.APIServerMetrics(ctx)
	ended, err := t.EndedWatches()
	w := watchers{dropped: map[string]int{}, ended: ended}
	for _, series := range server.Series("apiserver_terminated_watchers_total") {
		for _, label := range series.GetLabel() {
			if label.GetName() == "resource" {
				w.dropped[label.GetValue()] += int(series.GetCounter().GetValue())
			}
		}
	}
	return w, errors.Join(metricsErr, err)
}

// drops has, by resource, the watches that were dropped during all the runs of a row.
type drops map[string]drop

type drop struct {
	count int
	// among names the programs whose watches of the resource ended meanwhile. The API server says no more of whose it dropped.
	among sets.Set[string]
}

func (d drops) add(before, after watchers) {
	for resource, total := range after.dropped {
		if total == before.dropped[resource] {
			continue
		}
		among := d[resource].among.Clone()
		for _, watch := range after.ended[len(before.ended):] {
			if program, _, _ := strings.Cut(watch.Agent, "/"); watch.Resource == resource {
				among.Insert(program)
			}
		}
		d[resource] = drop{d[resource].count + total - before.dropped[resource], among}
	}
}

func (d drops) String() string {
	var parts []string
	for _, resource := range slices.Sorted(maps.Keys(d)) {
		parts = append(parts, fmt.Sprintf("%d of %s (%s)", d[resource].count, resource, strings.Join(sets.List(d[resource].among), ", ")))
	}
	return strings.Join(parts, "; ")
}
