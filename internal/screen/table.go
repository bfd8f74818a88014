package screen

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

const gap = 2

// Table is rows under a header. Put long and lesser columns last: those that a terminal has no room for move to lines
// of their own under each row, so nothing is cut off.
type Table struct {
	rows   [][]string
	styles []Style
}

// NewTable begins a table.
func NewTable(header ...string) *Table {
	return &Table{rows: [][]string{header}, styles: []Style{Bold}}
}

// Add appends a row. Cells beyond the header's columns are dropped.
func (t *Table) Add(style Style, cells ...string) {
	row := make([]string, len(t.rows[0]))
	for i := range row {
		row[i] = Text(cells[i])
	}
	t.rows, t.styles = append(t.rows, row), append(t.styles, style)
}

// Table prints the table.
func (s *Screen) Table(t *Table) {
	widths := t.fit(s.Width)
	last := len(widths) - 1
	for i, row := range t.rows {
		var lead strings.Builder
		for column, cell := range row[:last] {
			lead.WriteString(runewidth.FillRight(cell, widths[column]+gap))
		}
		s.Hang(t.styles[i], lead.String(), row[last])
		for column := last + 1; column < len(row) && i > 0; column++ {
			if row[column] != "" {
				s.Hang(t.styles[i], "  "+strings.ToLower(t.rows[0][column])+": ", row[column])
			}
		}
	}
}

// Tables prints those that have rows, with a blank line between them, and before them if they follow something.
func (s *Screen) Tables(follows bool, tables ...*Table) {
	for _, table := range tables {
		if len(table.rows) == 1 {
			continue
		}
		if follows {
			s.Blank()
		}
		s.Table(table)
		follows = true
	}
}

// fit returns the widths of the columns that have room side by side. The last of them may wrap.
func (t *Table) fit(room int) []int {
	widths := make([]int, len(t.rows[0]))
	for _, row := range t.rows {
		for column, cell := range row {
			widths[column] = max(widths[column], runewidth.StringWidth(cell))
		}
	}
	if room == 0 {
		return widths
	}
	for column, width := range widths {
		if width > room {
			wraps := room >= narrowest && slices.ContainsFunc(t.rows, func(row []string) bool { return strings.Contains(row[column], " ") })
			if wraps || column == 0 {
				column++
			}
			return widths[:column]
		}
		room -= width + gap
	}
	return widths
}
