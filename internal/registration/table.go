package registration

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

// shardBytes keeps a shard, with the largest entry that a policy can bring, under the 100,000 characters that CEL parses.
const shardBytes = 48 << 10

// table is a constant map that expressions look things up in. The API server builds such a map once, when it compiles
// the policy, so a look-up costs the same however many entries there are.
type table struct {
	// shards are the variables that hold the entries.
	shards []admissionv1.Variable
	// missing is the value of a key that has no entry.
	missing string
}

func newTable[Value any](name string, entries map[string]Value, render func(Value) string) table {
	var zero Value
	t := table{missing: render(zero)}
	var shard []string
	size := 0
	flush := func() {
		t.shards = append(t.shards, admissionv1.Variable{Name: fmt.Sprint(name, len(t.shards)), Expression: "{" + strings.Join(shard, ",") + "}"})
		shard, size = nil, 0
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		entry := literal(key) + ":" + render(entries[key])
		if size > 0 && size+len(entry) > shardBytes {
			flush()
		}
		shard, size = append(shard, entry), size+len(entry)+len(",")
	}
	if size > 0 {
		flush()
	}
	return t
}

// at returns an expression for the value under the key, which is an expression too.
func (t table) at(key string) string {
	if len(t.shards) == 0 {
		return t.missing
	}
	calls := []string{fmt.Sprintf("variables.%s[?%s]", t.shards[0].Name, key)}
	for _, shard := range t.shards[1:] {
		calls = append(calls, fmt.Sprintf("or(variables.%s[?%s])", shard.Name, key))
	}
	return strings.Join(calls, ".") + ".orValue(" + t.missing + ")"
}
