package manifest

import (
	"encoding/json"
	"iter"
	"strings"
	"unicode/utf8"
)

// split cuts the text into documents, so that one that is broken hides no other.
func split(text string) []*document {
	if docs := splitJSON(text); docs != nil {
		return docs
	}
	current := &document{line: 1}
	var docs []*document
	offset, number := 0, 1
	cut := func(end, next, line int) {
		current.text = text[current.offset:end]
		docs, current = append(docs, current), &document{offset: next, line: line}
	}
	for line := range lines(text) {
		switch {
		case isMarker(line, "---"):
			cut(offset, offset, number)
		case isMarker(line, "...") || isMarker(line, "%YAML"):
			cut(offset, offset+len(line), number+1)
		}
		offset, number = offset+len(line), number+1
	}
	cut(offset, offset, number)
	return docs
}

func isMarker(line, marker string) bool {
	rest, found := strings.CutPrefix(line, marker)
	return found && (rest == "" || strings.IndexAny(rest, " \t"+lineBreaks) == 0)
}

// splitJSON returns the values of a JSON stream, as jq writes one, or nil if the text is something else.
func splitJSON(text string) []*document {
	var docs []*document
	decoder := json.NewDecoder(strings.NewReader(text))
	for offset, line := 0, 1; strings.TrimSpace(text[offset:]) != ""; {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil || (value[0] != '{' && value[0] != '[') {
			if rest := strings.TrimSpace(text[offset:]); len(docs) > 0 && rest[0] == '{' {
				return append(docs, &document{text: text[offset:], offset: offset, line: line})
			}
			return nil
		}
		doc := &document{text: text[offset:decoder.InputOffset()], offset: offset, line: line}
		docs, offset, line = append(docs, doc), offset+len(doc.text), line+strings.Count(doc.text, "\n")
	}
	return docs
}

// lineBreaks are those that the YAML parser counts lines by.
const lineBreaks = "\n\r\u0085\u2028\u2029"

// lines yields each line with its ending.
func lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			end := len(text)
			if i := strings.IndexFunc(text, func(r rune) bool { return (r < ' ' || r > '~') && strings.ContainsRune(lineBreaks, r) }); i >= 0 {
				_, size := utf8.DecodeRuneInString(text[i:])
				if end = i + size; strings.HasPrefix(text[i:], "\r\n") {
					end++
				}
			}
			if !yield(text[:end]) {
				return
			}
			text = text[end:]
		}
	}
}
