package page

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/extractbench/extractbench/fixtures/display"
	"github.com/extractbench/extractbench/tools/internal/report"
)

type table struct {
	Caption string
	Head    []string
	Rows    [][]cell
}

// A cell has Sub in small print below Text, and Title as its tooltip.
type cell struct {
	Text, Sub, Title, Link, Class string
	// Sort is a number, the lowest being the best. Without it, Text is sorted.
	Sort string
}

func (t *table) add(cells ...cell) { t.Rows = append(t.Rows, cells) }

// trimmed returns t without the columns that are empty.
func (t table) trimmed() (narrow table) {
	narrow.Caption, narrow.Rows = t.Caption, make([][]cell, len(t.Rows))
	for i, heading := range t.Head {
		if slices.ContainsFunc(t.Rows, func(row []cell) bool { return row[i].Text != "" }) {
			narrow.Head = append(narrow.Head, heading)
			for j, row := range t.Rows {
				narrow.Rows[j] = append(narrow.Rows[j], row[i])
			}
		}
	}
	if len(narrow.Head) < 2 {
		return table{}
	}
	return narrow
}

func words(texts ...string) (cells []cell) {
	for _, text := range texts {
		cells = append(cells, cell{Text: text, Class: "prose"})
	}
	return cells
}

func score(v float64) string { return fmt.Sprintf("%.3f", v) }

func sortKey(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }

func compact(options map[string]any) string {
	if len(options) == 0 {
		return ""
	}
	text, _ := json.Marshal(options) // They were read from JSON.
	return string(text)
}

func listLink(board, row int, measure string) string {
	return fmt.Sprintf("#list/%d/%d/%s", board, row, measure)
}

// heat shows the mean quality of results or, where none has any, their mean agreement.
func heat(results []*report.Result, link string) cell {
	var sum, n [2]float64
	for _, x := range results {
		if x.Quality != nil {
			sum[0], n[0] = sum[0]+x.Quality.Quality, n[0]+1
		} else if x.Agreement != nil {
			sum[1], n[1] = sum[1]+*x.Agreement, n[1]+1
		}
	}
	for i, name := range []string{"quality", "agreement"} {
		if mean := sum[i] / n[i]; n[i] > 0 {
			return cell{
				Text: fmt.Sprintf("%s%.2f", []string{"", "≈"}[i], mean), Sort: sortKey(-mean), Link: link,
				Class: fmt.Sprint("heat", max(0, min(int(mean*10)-4, 5))), Title: name + " on " + display.Count(int(n[i]), "document"),
			}
		}
	}
	return cell{}
}
