package plugin

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	yaml "go.yaml.in/yaml/v2"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

// The output formats, beside the default.
const (
	formatJSON = "json"
	formatYAML = "yaml"
	formatWide = "wide"
	formatCSV  = "csv"
	formatICS  = "ics"
	formatName = "name"
)

// choice is a flag that takes one of a few words, in any case.
type choice struct {
	value string
	words []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(text string) error {
	i := slices.IndexFunc(c.words, func(word string) bool { return strings.EqualFold(word, text) })
	if i < 0 {
		return fmt.Errorf("write one of %s", strings.Join(c.words, ", "))
	}
	c.value = c.words[i]
	return nil
}

// addTo makes the choice a flag. Its default is the value that it has.
func (c *choice) addTo(cmd *cobra.Command, name, shorthand, usage string, words ...string) {
	c.words = words
	cmd.Flags().VarP(c, name, shorthand, usage+": "+strings.Join(words, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // The flag is there.
}

// output is the -o flag.
type output struct{ choice }

func (o *output) addTo(cmd *cobra.Command, more ...string) {
	o.choice.addTo(cmd, "output", "o", "Output format", append([]string{formatJSON, formatYAML}, more...)...)
}

func (o *output) forPrograms() bool { return o.value == formatJSON || o.value == formatYAML }
func (o *output) wide() bool        { return o.value == formatWide }

// names lists a few names, or with -o wide all of them.
func (o *output) names(names []string, few int) string {
	if o.wide() {
		few = len(names)
	}
	return phrase.Some(names, few)
}

// write prints the value as JSON or YAML.
func (o *output) write(out *screen.Screen, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	text := screen.JSON(data) + "\n"
	if o.value == formatYAML {
		// Not through a YAML parser, which refuses some characters that JSON allows.
		var decoded any
		if err := utiljson.Unmarshal(data, &decoded); err != nil {
			return err
		}
		if data, err = yaml.Marshal(decoded); err != nil {
			return err
		}
		// YAML's writer lets direction marks through. JSON is YAML too, and has them escaped.
		if !strings.ContainsFunc(string(data), func(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) }) {
			text = string(data)
		}
	}
	_, err = io.WriteString(out.Raw(), text)
	return err
}

// items wraps a list, as kubectl does.
type items[T any] struct {
	Items []T `json:"items"`
}

func listOf[T any](list []T) items[T] { return items[T]{append([]T{}, list...)} }

// columns returns a table's header, with more for -o wide.
func (o *output) columns(always []string, wide ...string) []string {
	if o.wide() {
		return append(always, wide...)
	}
	return always
}
