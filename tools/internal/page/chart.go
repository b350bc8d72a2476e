package page

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/extractbench/extractbench/bench/record"
	"github.com/extractbench/extractbench/tools/internal/leaderboard"
	"github.com/extractbench/extractbench/tools/internal/pool"
)

// The style sheet replaces these two colours, to suit light and dark.
var ink, accent = color.Gray{Y: 0x77}, color.RGBA{R: 0x11, G: 0x66, B: 0xdd, A: 0xff}

// A chart's picture holds only numbers. Key names its points.
type chart struct {
	Title string
	SVG   template.HTML
	Key   []point
}

type point struct {
	Number      int
	Name        string
	Front       bool
	cost, merit float64
}

// charts sets quality, or else agreement, against each cost of a single file of
// which less is better.
func charts(b *leaderboard.Board) (all []chart, err error) {
	name, merit := "Quality", pool.Quality
	if b.Scored() == 0 {
		name, merit = "Agreement", pool.Agreement
	}
	for _, group := range b.CostGroups {
		for _, cost := range b.Costs(record.Tables) {
			c := chart{Title: name + " against " + cost.Title + group.Qualifier()}
			for i, row := range b.Rows {
				if x, y := row.Figure(cost), row.Figure(merit); slices.Contains(group.Rows, row) && x.Ranked() && y.Ranked() {
					c.Key = append(c.Key, point{Number: i + 1, Name: row.Contender.String(), cost: x.Value, merit: y.Value})
				}
			}
			if len(c.Key) < 2 || b.Mode == record.Batch || cost.Better != record.Lower {
				continue
			}
			markFront(c.Key)
			c.SVG, err = scatter(c.Key, round(cost.Format))
			if err != nil {
				return nil, err
			}
			all = append(all, c)
		}
	}
	return all, nil
}

// markFront marks the points that no other equals on both counts and beats on one.
func markFront(points []point) {
	for i, p := range points {
		points[i].Front = !slices.ContainsFunc(points, func(q point) bool {
			return q.cost <= p.cost && q.merit >= p.merit && (q.cost < p.cost || q.merit > p.merit)
		})
	}
}

func scatter(points []point, format func(float64) string) (template.HTML, error) {
	var all plotter.XYLabels
	var front plotter.XYs
	points = slices.SortedFunc(slices.Values(points), func(a, b point) int { return cmp.Compare(a.cost, b.cost) })
	for _, p := range points {
		all.XYs, all.Labels = append(all.XYs, plotter.XY{X: p.cost, Y: p.merit}), append(all.Labels, fmt.Sprint(p.Number))
		if p.Front {
			front = append(front, plotter.XY{X: p.cost, Y: p.merit})
		}
	}
	dots, err := plotter.NewScatter(all)
	if err != nil {
		return "", err
	}
	line, frontDots, _ := plotter.NewLinePoints(front) // The same points, so no error.
	labels, _ := plotter.NewLabels(all)
	dots.Shape, dots.Color, dots.Radius = draw.CircleGlyph{}, ink, 2.5
	frontDots.Shape, frontDots.Color, frontDots.Radius = draw.CircleGlyph{}, accent, 3.5
	line.Color, line.StepStyle, labels.Offset = accent, plotter.PostStep, vg.Point{X: 4, Y: 2}

	p := plot.New()
	p.Add(line, dots, frontDots, labels)
	pad := max((p.Y.Max-p.Y.Min)/12, 0.01)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = p.X.Min/1.6, p.X.Max*1.6, p.Y.Min-pad, p.Y.Max+pad
	p.BackgroundColor, p.X.Scale, p.X.Tick.Marker = nil, plot.LogScale{}, logTicks(format)
	p.X.Color, p.Y.Color, p.X.Tick.Color, p.Y.Tick.Color = ink, ink, ink, ink
	canvas := vgsvg.New(400, 250)
	p.Draw(draw.Crop(draw.New(canvas), 8, -16, 4, -4))
	var svg bytes.Buffer
	_, err = canvas.WriteTo(&svg)
	_, picture, _ := strings.Cut(svg.String(), "<svg")
	return template.HTML("<svg" + picture), err
}

// logTicks marks powers of ten and, on a short axis, 2 and 5 times them.
func logTicks(format func(float64) string) plot.TickerFunc {
	return func(low, high float64) (ticks []plot.Tick) {
		for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power++ {
			for _, step := range []float64{1, 2, 5} {
				if v := step * math.Pow(10, power); step == 1 || high/low < 200 {
					ticks = append(ticks, plot.Tick{Value: v, Label: format(v)})
				}
			}
		}
		return ticks
	}
}
