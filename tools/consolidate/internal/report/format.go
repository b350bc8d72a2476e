package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Duration writes nanoseconds to three digits, as "1.25 ms".
func Duration(ns float64) string { return scaled(ns, "ns", "µs", "ms", "s") }

// Bytes writes a size to three digits, as "48.2 MB". A megabyte is 1,000,000 bytes.
func Bytes(n float64) string { return scaled(n, "B", "kB", "MB", "GB", "TB") }

func scaled(v float64, units ...string) string {
	for len(units) > 1 && v >= 999.5 {
		v, units = v/1000, units[1:]
	}
	return Number(v) + " " + units[0]
}

// Number writes v to three digits, or whole if it has more.
func Number(v float64) string {
	if v >= 99.95 && v < 1e9 {
		return strconv.FormatFloat(math.Round(v), 'f', 0, 64)
	}
	return fmt.Sprintf("%#.3g", v)
}

// Count writes "1 document" or "2 documents".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// round keeps 12 digits.
func round(v float64) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 12, 64), 64)
	return v
}

// few lists the first names, and counts the rest.
func few(names []string) string {
	const shown = 3
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
