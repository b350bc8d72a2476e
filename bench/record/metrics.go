package record

import "time"

// Units is the metadata that benchstat needs for the units of [Case.Metrics].
const Units = `Unit ns/op better=lower
Unit cpu-ns/op better=lower
Unit peak-RSS-bytes better=lower
Unit MB/s better=higher
Unit docs/s better=higher
Unit texts/s better=higher
Unit load-ns better=lower
Unit tf1 better=higher assume=exact
Unit sf1 better=higher assume=exact
Unit teds better=higher assume=exact
Unit quality better=higher assume=exact
`

// A Metric is one value on a benchmark line.
type Metric struct {
	Unit  string
	Value float64
}

// Metrics returns the values of the case's benchmark line. A case with no
// timing has none.
func (c *Case) Metrics() []Metric {
	if c.Outcome != OK || len(c.Samples) == 0 {
		return nil
	}
	var total time.Duration
	for _, s := range c.Samples {
		total += s
	}
	seconds := total.Seconds() / float64(len(c.Samples))
	metrics := []Metric{{"ns/op", float64(total) / float64(len(c.Samples))}}
	add := func(measured bool, unit string, value float64) {
		if measured {
			metrics = append(metrics, Metric{unit, value})
		}
	}
	add(c.Bytes > 0 && seconds > 0, "MB/s", float64(c.Bytes)/1e6/seconds)
	add(c.Mode == Batch && seconds > 0, "docs/s", float64(c.Documents)/seconds)
	if c.Embedding != nil {
		add(seconds > 0, "texts/s", float64(c.Documents)/seconds)
		add(true, "load-ns", float64(c.Embedding.Load))
	}
	add(c.CPU > 0, "cpu-ns/op", float64(c.CPU))
	if c.Memory != nil {
		add(true, "peak-RSS-bytes", float64(c.Memory.Peak))
	}
	if q := c.Quality; q != nil {
		add(true, "tf1", q.Text)
		if q.Layout != nil {
			add(true, "sf1", *q.Layout)
		}
		if q.TEDS != nil {
			add(true, "teds", *q.TEDS)
		}
		add(true, "quality", q.Quality)
	}
	return metrics
}
