// Package screen prints for people. All text passes through Text, so nothing read from a cluster or a file can act on
// the terminal. Colour and wrapping are for terminals alone: in a pipe, one record stays one line.
package screen

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
	"k8s.io/cli-runtime/pkg/printers"
)

// Style is how a line stands out, as the parameter of an ANSI colour code.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

// narrowest is the least room into which text is wrapped.
const narrowest = 24

// Screen is a stream that a person or a script reads.
type Screen struct {
	// Width is the terminal's, or zero if the stream is not one.
	Width  int
	Colour bool

	out *sink
	// drawn counts the lines that the next Redraw replaces.
	drawn int
}

// sink remembers the first failed write, so that printing needs one check, at the end.
type sink struct {
	io.Writer
	err error
}

func (s *sink) Write(data []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = s.Writer.Write(data)
	}
	return n, s.err
}

// New measures the stream.
func New(out io.Writer) *Screen {
	s := &Screen{out: &sink{Writer: out}, Colour: printers.AllowsColorOutput(out)}
	if file, ok := out.(*os.File); ok {
		s.Width, _, _ = term.GetSize(int(file.Fd()))
	}
	return s
}

// Raw returns the stream itself, for formats that do their own escaping.
func (s *Screen) Raw() io.Writer { return s.out }

// Err returns the first write that failed.
func (s *Screen) Err() error { return s.out.err }

// Verbatim prints one line, however long.
func (s *Screen) Verbatim(style Style, line string) {
	line = strings.TrimRight(Text(line), " ")
	if s.Colour && style != Plain {
		line = "\x1b[" + string(style) + "m" + line + "\x1b[0m"
	}
	fmt.Fprintln(s.out, line)
}

// Blank prints an empty line.
func (s *Screen) Blank() { s.Verbatim(Plain, "") }

// Printf prints a paragraph.
func (s *Screen) Printf(style Style, format string, args ...any) {
	s.Hang(style, "", fmt.Sprintf(format, args...))
}

// Hang prints a paragraph after a label, with its later lines indented past the label.
func (s *Screen) Hang(style Style, label, text string) {
	label = Text(label)
	indent := runewidth.StringWidth(label)
	if s.Width == 0 {
		s.Verbatim(style, label+text)
		return
	}
	for _, line := range Wrap(Text(text), max(s.Width-indent, narrowest)) {
		s.Verbatim(style, label+line)
		label = strings.Repeat(" ", indent)
	}
}

// Field prints an indented name and its value, unless that is empty.
func (s *Screen) Field(name, value string) {
	if value != "" {
		s.Hang(Plain, fmt.Sprintf("  %-10s", name+":"), value)
	}
}

// Bullet prints one item of a list.
func (s *Screen) Bullet(style Style, text string) { s.Hang(style, "  - ", text) }

// Section prints a list under a title, unless it is empty.
func (s *Screen) Section(title string, style Style, lines []string) {
	if len(lines) > 0 {
		s.Blank()
		s.Printf(Bold, "%s", title)
	}
	for _, line := range lines {
		s.Bullet(style, line)
	}
}

// Redraw replaces what the last call drew. It is for terminals.
func (s *Screen) Redraw(draw func(*Screen)) {
	var frame bytes.Buffer
	draw(&Screen{Width: s.Width, Colour: s.Colour, out: &sink{Writer: &frame}})
	erase := ""
	if s.drawn > 0 {
		erase = fmt.Sprintf("\x1b[%dA\x1b[J", s.drawn)
	}
	s.drawn = bytes.Count(frame.Bytes(), []byte("\n"))
	fmt.Fprint(s.out, erase+frame.String())
}

// Keep makes the next Redraw leave what was drawn, as it must once something else has been printed below that.
func (s *Screen) Keep() { s.drawn = 0 }

// Wrap breaks text at spaces into lines of at most that many columns, and splits a word only if it is longer.
func Wrap(text string, width int) []string {
	lines, used := []string{""}, 0
	for word := range strings.FieldsSeq(text) {
		for piece := range strings.SplitSeq(runewidth.Wrap(word, width), "\n") {
			size, last := runewidth.StringWidth(piece), len(lines)-1
			switch {
			case used == 0:
				lines[last], used = piece, size
			case used+1+size <= width:
				lines[last], used = lines[last]+" "+piece, used+1+size
			default:
				lines, used = append(lines, piece), size
			}
		}
	}
	return lines
}
