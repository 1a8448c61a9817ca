package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/bpelcheck/bpelcheck/internal/source/printable"
)

// A style is the parameter of a terminal's escape sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "1;33"
	blue   style = "36"
)

const (
	pageWidth = 100
	// maxField cuts the English of a rule with hundreds of parts.
	maxField = 600
)

// A page is text on its way to a person. A failed write shows in Flush.
type page struct {
	*bufio.Writer
	Options
}

func newPage(w io.Writer, opts Options) *page { return &page{bufio.NewWriter(w), opts} }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) paint(s style, text string) string {
	if !p.Color || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// field writes a labelled paragraph, unless it is empty.
func (p *page) field(label, text string) {
	if !p.Verbose {
		text = printable.Short(text, maxField)
	}
	const indent = 11
	if label != "" {
		label += ":"
	}
	for _, line := range wrap(text, pageWidth-indent) {
		p.line("  %s%s", p.paint(dim, pad(label, indent-2)), line)
		label = ""
	}
}

// wrap breaks text at spaces into printable lines of about that width.
func wrap(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		word = printable.Line(word)
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last])+1+utf8.RuneCountInString(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-utf8.RuneCountInString(text)))
}

// columns returns the width of the widest cell in each column.
func columns(rows [][]string) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	return widths
}

// maxColumn keeps one long cell from pushing all the others to the right.
const maxColumn = 48

// align joins the cells of a row. The first few columns hold numbers.
func align(row []string, widths []int, numbers int) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = pad(cell, min(widths[i], maxColumn))
		if i < numbers {
			cells[i] = fmt.Sprintf("%*s", widths[i], cell)
		}
	}
	return strings.TrimRight(strings.Join(cells, "  "), " ")
}
