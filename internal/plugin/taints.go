package plugin

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// splitArguments tells nodes from taints. As with kubectl taint, the word "node" may come first.
func splitArguments(args []string) (nodes []string, taints v1alpha1.Taints, err error) {
	if len(args) > 0 && (args[0] == "node" || args[0] == "nodes") {
		args = args[1:]
	}
	for _, arg := range args {
		name := strings.TrimPrefix(strings.TrimPrefix(arg, "nodes/"), "node/")
		if !strings.ContainsAny(arg, "=:") && !strings.Contains(name, "/") && !strings.HasSuffix(arg, "-") {
			if !slices.Contains(nodes, name) {
				nodes = append(nodes, name)
			}
			continue
		}
		t, err := parseTaint(arg)
		if err != nil {
			return nil, nil, err
		}
		if slices.ContainsFunc(taints, func(other v1alpha1.Taint) bool { return other.Key == t.Key && other.Effect == t.Effect }) {
			return nil, nil, fmt.Errorf("a node has one taint for each key and effect; give %s:%s once", t.Key, t.Effect)
		}
		taints = append(taints, t)
	}
	return nodes, taints, nil
}

// parseTaint reads key=value:Effect or key:Effect. For the usual slips, its error has the right spelling.
func parseTaint(text string) (v1alpha1.Taint, error) {
	fail := func(format string, args ...any) (v1alpha1.Taint, error) {
		return v1alpha1.Taint{}, fmt.Errorf("taint %q: %s", text, fmt.Sprintf(format, args...))
	}
	cut := strings.LastIndexAny(text, ":=")
	pair, written := text[:max(cut, 0)], text[cut+1:]
	known := slices.IndexFunc(taint.Effects, func(e corev1.TaintEffect) bool { return strings.EqualFold(string(e), written) })
	switch {
	case strings.HasSuffix(text, "-"):
		return fail("a taint comes off with its lease; use kubectl taintkeeper release")
	case cut < 0 || (known < 0 && !strings.Contains(text, ":")):
		return fail("it has no effect; write %s:NoSchedule, or :PreferNoSchedule or :NoExecute", text)
	case known < 0:
		return fail("%q is not an effect; end it with :NoSchedule, :PreferNoSchedule or :NoExecute", written)
	case text[cut] != ':':
		return fail("a colon comes before the effect; write %s:%s", pair, taint.Effects[known])
	case string(taint.Effects[known]) != written:
		return fail("effects are case-sensitive; write %s:%s", pair, taint.Effects[known])
	}
	key, value, _ := strings.Cut(pair, "=")
	switch {
	case len(content.IsLabelKey(key)) > 0:
		return fail("%q is not a key; write up to 63 letters, digits, '-', '_' or '.', after an optional domain and '/'", key)
	case len(content.IsLabelValue(value)) > 0:
		return fail("%q is not a value; write up to 63 letters, digits, '-', '_' or '.', and put the rest in --reason", value)
	}
	return v1alpha1.NewTaint(corev1.Taint{Key: key, Value: value, Effect: taint.Effects[known]}), nil
}
