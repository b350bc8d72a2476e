package turns

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAFaintSlowdownIsUnsettledOnlyWhileNoiseCouldHideIt(t *testing.T) {
	// Each head is shifted to a one-sided p of about 0.1.
	for n, c := range map[int]struct {
		shift float64
		want  bool
	}{5: {1.5, false}, 20: {2.5, true}, 40: {3.5, false}, 80: {5.5, false}} {
		var base, head []float64
		for i := range n {
			base, head = append(base, float64(i)), append(head, float64(i)+c.shift)
		}
		assert.Equal(t, c.want, unsettled(base, head, 48), "%d samples", n)
		assert.False(t, unsettled(head, base, 48), "a gain, at %d samples", n)
	}
}
