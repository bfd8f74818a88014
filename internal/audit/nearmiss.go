package audit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/internal/wellknown"
)

// NearMiss reports whether the toleration fails to match the taint by what looks like a slip, and how to mend it.
// The fix is sure if it changes only case, or the spelling of one of Kubernetes' own keys.
func NearMiss(toleration corev1.Toleration, t corev1.Taint) (Fix, bool) {
	if toleration.Key == "" || taint.Tolerates(toleration, t) {
		return Fix{}, false
	}
	fix := Fix{Sure: true}
	edit := func(field Field, from *string, to string, sure bool) {
		fix.Edits, fix.Sure = append(fix.Edits, Edit{field, to}), fix.Sure && sure
		*from = to
	}
	if key := toleration.Key; key != t.Key && alike(key, t.Key) {
		edit(FieldKey, &toleration.Key, t.Key, strings.EqualFold(key, t.Key) || wellknown.OwnedByKubernetes(t.Key))
	}
	equal := toleration.Operator == "" || toleration.Operator == corev1.TolerationOpEqual
	if value := toleration.Value; equal && value != t.Value && (value == "" || t.Value == "" || alike(value, t.Value)) {
		edit(FieldValue, &toleration.Value, t.Value, strings.EqualFold(value, t.Value))
	}
	if effect := toleration.Effect; effect != "" && effect != t.Effect {
		edit(FieldEffect, (*string)(&toleration.Effect), string(t.Effect), false)
	}
	if !taint.Tolerates(toleration, t) {
		return Fix{}, false
	}
	return fix, true
}

// String says what to change, as in `write value: "true"`.
func (f Fix) String() string {
	if f.Remove {
		return "remove it"
	}
	edits := make([]string, len(f.Edits))
	for i, edit := range f.Edits {
		edits[i] = fmt.Sprintf("%s: %q", edit.Field, edit.Value)
	}
	return "write " + strings.Join(edits, " and ")
}

// alike reports whether one name looks like a slip of the pen for the other.
func alike(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	slips := 1
	if min(len(a), len(b)) >= 12 {
		slips = 2
	}
	if max(len(a)-len(b), len(b)-len(a)) > slips {
		return false
	}
	return a == b || !siblings(a, b) && edlib.OSADamerauLevenshteinDistance(a, b) <= slips
}

// siblings reports whether two names differ as members of one family do: in a number or in a short word, like pool-1
// and pool-2, or gpu and tpu. Swapped letters are a slip even in a short word.
func siblings(a, b string) bool {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) }
	wordsA, wordsB := strings.FieldsFunc(a, isBreak), strings.FieldsFunc(b, isBreak)
	if slices.Equal(wordsA, wordsB) {
		notDigit := func(r rune) bool { return !unicode.IsDigit(r) }
		return !slices.Equal(strings.FieldsFunc(a, notDigit), strings.FieldsFunc(b, notDigit))
	}
	if len(wordsA) != len(wordsB) {
		return false
	}
	for i, x := range wordsA {
		if y := wordsB[i]; len(x) == len(y) && len(x) <= 4 && sortedLetters(x) != sortedLetters(y) {
			return true
		}
	}
	return false
}

func sortedLetters(word string) string { return string(slices.Sorted(slices.Values([]rune(word)))) }
