package calendar

import (
	"bytes"
	"strings"
	"time"
)

// Legend explains the marks of a row.
const Legend = "# open   ! open with another window   x blackout"

// marks are ordered so that a later one is drawn over an earlier.
const marks = ".x#!"

// cell returns which of that many cells holds the moment.
func (c Calendar) cell(moment time.Time, cells int) int {
	share := moment.Sub(c.From).Seconds() / c.To.Sub(c.From).Seconds()
	return min(max(int(share*float64(cells)), 0), cells-1)
}

// Row draws one window across that many cells. However short an event is, it fills one.
func (c Calendar) Row(window string, cells int) string {
	row := bytes.Repeat([]byte{'.'}, cells)
	for _, event := range c.Events {
		mark := byte('#')
		switch {
		case event.Window != window && event.Window != "":
			continue
		case event.Kind == Blackout:
			mark = 'x'
		case len(event.Overlaps) > 0:
			mark = '!'
		}
		for i := c.cell(event.Start, cells); i <= c.cell(event.End.Add(-time.Second), cells); i++ {
			if strings.IndexByte(marks, mark) > strings.IndexByte(marks, row[i]) {
				row[i] = mark
			}
		}
	}
	return string(row)
}

// Axis labels as many midnights as there is room for, in the zone of From.
func (c Calendar) Axis(cells int) string {
	axis, free := bytes.Repeat([]byte{' '}, cells), 0
	year, month, day := c.From.Date()
	for midnight := time.Date(year, month, day+1, 0, 0, 0, 0, c.From.Location()); midnight.Before(c.To); midnight = midnight.AddDate(0, 0, 1) {
		label := midnight.Format("|2 Jan")
		if at := c.cell(midnight, cells); at >= free && at+len(label) <= cells {
			free = at + copy(axis[at:], label) + 1
		}
	}
	return string(axis)
}
