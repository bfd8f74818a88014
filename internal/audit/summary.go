package audit

import (
	"slices"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
)

// examplesPerCheck caps a Summary.
const examplesPerCheck = 5

// Summary counts findings and keeps the first few of each check, whatever order they come in. The zero Summary is empty.
type Summary struct {
	counts   map[Check]int
	examples map[Check][]Finding
}

// Add counts the findings.
func (s *Summary) Add(findings ...Finding) {
	for _, finding := range findings {
		s.add(finding.Check, 1, finding)
	}
}

// Merge counts all that another summary has counted.
func (s *Summary) Merge(other Summary) {
	for check, count := range other.counts {
		s.add(check, count, other.examples[check]...)
	}
}

func (s *Summary) add(check Check, count int, examples ...Finding) {
	if s.counts == nil {
		s.counts, s.examples = map[Check]int{}, map[Check][]Finding{}
	}
	s.counts[check] += count
	kept := append(s.examples[check], examples...) //nolint:gocritic // The result goes back into the map, once cut.
	slices.SortFunc(kept, Compare)
	s.examples[check] = kept[:min(len(kept), examplesPerCheck)]
}

// Count returns the number of findings of one check.
func (s *Summary) Count(check Check) int { return s.counts[check] }

// Fill replaces the findings in a policy's status.
func (s *Summary) Fill(status *v1alpha1.TaintPolicyStatus) {
	status.TotalFindings, status.Checks, status.Findings = 0, nil, nil
	for _, check := range Checks {
		if count := int32(s.counts[check]); count > 0 {
			status.TotalFindings += count
			status.Checks = append(status.Checks, v1alpha1.CheckCount{Check: string(check), Count: count})
		}
		for _, f := range s.examples[check] {
			status.Findings = append(status.Findings, v1alpha1.FindingSummary{
				Check:       string(check),
				Severity:    string(f.Severity),
				Object:      f.Object.String(),
				Message:     condition.Clip(f.Message + "; " + f.Remedy),
				Since:       v1alpha1.NewTime(f.Since),
				RemovalTime: v1alpha1.NewTime(f.RemovalTime),
			})
		}
	}
}
