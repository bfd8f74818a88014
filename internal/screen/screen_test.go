package screen

import (
	"errors"
	"io"
	"strings"
	"testing"
	"unicode"

	"github.com/mattn/go-runewidth"
	"pgregory.net/rapid"
)

func TestTextSpellsOutControlsAndKeepsLanguages(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b[2Jb": `a\x1b[2Jb`, "a\r\nb\tc": "a  b c", "\u009b\u202e": `\u009b\u202e`, "bad\xff": "bad\ufffd",
		"Zoë 東京 می\u200cخواهم": "Zoë 東京 می\u200cخواهم",
	} {
		if got := Text(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestCellDisarmsFormulas(t *testing.T) {
	for text, want := range map[string]string{"=1": "'=1", "+1": "'+1", "-1": "'-1", "@a": "'@a", "\t=1": "' =1", "a=1": "a=1", "": ""} {
		if got := Cell(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestATableFitsItsTerminalAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var out strings.Builder
		s := New(&out)
		s.Width = rapid.IntRange(40, 120).Draw(t, "width")
		table, letters := NewTable("A", "B", "C"), 0
		isLetter := func(r rune) bool { return r == 'x' || unicode.Is(unicode.Han, r) }
		count := func(text string) int { return len(text) - len(strings.Join(strings.FieldsFunc(text, isLetter), "")) }
		for _, row := range rapid.SliceOf(rapid.SliceOfN(rapid.StringMatching(`[xxx東 ]{0,90}`), 3, 3)).Draw(t, "rows") {
			table.Add(Plain, row...)
			letters += count(strings.Join(row, ""))
		}
		s.Table(table)
		for line := range strings.SplitSeq(out.String(), "\n") {
			if runewidth.StringWidth(line) > s.Width {
				t.Fatalf("too wide: %q", line)
			}
		}
		if count(out.String()) != letters {
			t.Fatalf("lost text:\n%s", out.String())
		}
	})
}

func TestRedrawErasesAsManyLinesAsItDrew(t *testing.T) {
	var out strings.Builder
	s := New(&out)
	s.Width = 30
	s.Redraw(func(s *Screen) { s.Printf(Plain, "%s", strings.Repeat("word ", 8)) })
	out.Reset()
	s.Redraw(func(s *Screen) { s.Printf(Plain, "next") })
	if out.String() != "\x1b[2A\x1b[Jnext\n" {
		t.Errorf("got %q", out.String())
	}
}

func TestAFailedWriteIsRemembered(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	s := New(writer)
	if s.Printf(Plain, "lost"); !errors.Is(s.Err(), io.ErrClosedPipe) {
		t.Errorf("got %v", s.Err())
	}
}
