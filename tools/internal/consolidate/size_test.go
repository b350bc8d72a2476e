package consolidate

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{"500MB": 5e8, "1.5 GiB": 3 << 29, "2g": 2e9, "64kb": 64e3, "9B": 9, "500": 0, "0MB": 0, "-1MB": 0, "1,5GB": 0} {
		got, err := parseSize(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want == 0, err != nil, text)
	}
}
