package main

import (
	"slices"
	"testing"
)

func TestTargetsAreJudged(t *testing.T) {
	of := func(values ...float64) *row { return &row{unit: seconds, values: values} }
	for name, c := range map[string]struct {
		row     *row
		verdict string
		broken  bool
	}{
		"by the ratio of medians":          {row: of(1, 2, 50).fasterThan(of(7, 9), 4), verdict: "met"},
		"missed just under the factor":     {row: of(2.1).fasterThan(of(8), 4), verdict: "MISSED"},
		"not at all without a baseline":    {row: of(1).fasterThan(of(), 4), verdict: ""},
		"by the median against a limit":    {row: of(1, 3, 3).atMost(2), verdict: "MISSED"},
		"by the worst run, for a promise":  {row: of(5, 4, 5).neverBelow(5), verdict: "MISSED", broken: true},
		"as kept when every run is within": {row: of(5, 6).neverBelow(5), verdict: "met"},
	} {
		t.Run(name, func(t *testing.T) {
			const verdictColumn = 6
			if got := c.row.cells()[verdictColumn]; got != c.verdict {
				t.Errorf("the verdict is %q, want %q", got, c.verdict)
			}
			if err := (table{c.row}).brokenPromises(); (err != nil) != c.broken {
				t.Errorf("brokenPromises() = %v, want an error: %t", err, c.broken)
			}
		})
	}
}

func TestPercentileIsByNearestRank(t *testing.T) {
	var values []float64
	for v := 200.0; v > 0; v-- {
		values = append(values, v)
	}
	got := []float64{percentile(values, 50), percentile(values, 99), percentile(values[:3], 99)}
	if want := []float64{100, 198, 200}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWorkloadsAreChosenByName(t *testing.T) {
	if all, _ := choose(""); slices.Contains(names(all), "largest") {
		t.Error("the largest cluster ran without being asked for")
	}
	if chosen, _ := choose("Taint,largest"); !slices.Equal(names(chosen), []string{"taint", "largest"}) {
		t.Errorf("chose %v", names(chosen))
	}
	if _, err := choose("tiant"); err == nil {
		t.Error("a mistyped name was accepted")
	}
}
