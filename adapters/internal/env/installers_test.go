package env

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestComplaintStartsAtTheCause(t *testing.T) {
	for output, want := range map[string]string{
		"working\nit broke\n":                                     "it broke",
		"error: first\nretrying\nError: second\n  because":        "Error: second because",
		"[INFO] a\n[ERROR] cause\n[ERROR] advice":                 "[ERROR] cause [ERROR] advice",
		"a\nreading https://hub.test/m: 403\nAn error happened\n": "reading https://hub.test/m: 403 An error happened",
	} {
		assert.Equal(t, want, complaint([]byte(output)))
	}
}
