package plain

import (
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
)

// Table draws rows of text, the first of which is the header, for a terminal or
// as GitHub's Markdown. It does not end in a newline.
func Table(rows [][]string, markdown bool) string {
	if markdown {
		lines := []string{Row(rows[0]), strings.Repeat("|---", len(rows[0])) + "|"}
		for _, row := range rows[1:] {
			lines = append(lines, Row(row))
		}
		return strings.Join(lines, "\n")
	}
	t := table.NewWriter()
	t.Style().Options = table.OptionsNoBordersAndSeparators
	t.SuppressTrailingSpaces()
	for _, row := range rows {
		cells := make(table.Row, len(row))
		for i, cell := range row {
			cells[i] = Line(cell)
		}
		t.AppendRow(cells)
	}
	return t.Render()
}

// Row returns cells of text as a row of a table in GitHub's Markdown.
func Row(cells []string) string {
	row := "|"
	for _, cell := range cells {
		row += " " + Markdown(cell) + " |"
	}
	return row
}
