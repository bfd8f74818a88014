package screen

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// harmless reports whether a terminal draws the rune and does nothing else. Persian and emoji need the two joiners.
func harmless(r rune) bool { return unicode.IsGraphic(r) || r == '\u200c' || r == '\u200d' }

func escape(text string, spell func(rune) string) string {
	var safe strings.Builder
	safe.Grow(len(text))
	for _, r := range text {
		if harmless(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(spell(r))
		}
	}
	return safe.String()
}

// Text returns the text on one line, with control and direction characters spelt out.
func Text(text string) string {
	return escape(text, func(r rune) string {
		if unicode.IsSpace(r) {
			return " "
		}
		return strings.Trim(strconv.QuoteRuneToASCII(r), "'")
	})
}

// Cell returns the text so that a spreadsheet does not take it for a formula.
func Cell(text string) string {
	text = Text(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

// JSON escapes, in an encoded document, the controls that JSON allows in a string but that a terminal acts on.
func JSON(document []byte) string {
	return escape(string(document), func(r rune) (spelt string) {
		if r == '\n' {
			return "\n"
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			spelt += fmt.Sprintf(`\u%04x`, unit)
		}
		return spelt
	})
}
