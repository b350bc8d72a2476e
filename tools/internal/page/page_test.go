package page

import (
	"fmt"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"

	"github.com/extractbench/extractbench/scoring"
)

func TestMarksFallOnWhatTheOtherSideLacks(t *testing.T) {
	truth := scoring.Output{Content: "# 🙂 The fee\n\nThe **fee** is 1,250 in the [spring](fee.html). 价格上涨\n\n| Item | Cost |\n|---|---|\n| Tea | 3 |\n"}
	output := scoring.Output{Content: "The fee\n\nThe is 1,520 in the spring. 价格涨 Item Cost Tea 3", Plain: true}
	var got []string
	for _, m := range (marker{}).marks(truth.Content, scoring.Tokens(truth), scoring.Tokens(output), scoring.Blocks(truth)[2:]) {
		units := utf16.Encode([]rune(truth.Content))
		got = append(got, fmt.Sprintf("%s:%s", m[2], string(utf16.Decode(units[m[0].(int):m[1].(int)]))))
	}
	assert.Equal(t, []string{"word:**fee**", "number:1,250", "word:上", "table:"}, got)
}

func TestFront(t *testing.T) {
	points := []point{{cost: 1, merit: 0.5}, {cost: 2, merit: 0.5}, {cost: 3, merit: 0.9}, {cost: 3, merit: 0.9}, {cost: 4, merit: 0.8}}
	markFront(points)
	for i, want := range []bool{true, false, true, true, false} {
		assert.Equal(t, want, points[i].Front, i)
	}
}
