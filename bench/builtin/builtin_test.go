package builtin

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/extractbench/extractbench/bench"
)

func TestFlagsHasEveryFlagAndDeclaresNone(t *testing.T) {
	for _, name := range []string{"fixtures", "update", "update-guardrails", "list-fixtures", "fix", "sizes"} {
		assert.NotNil(t, Flags().Lookup(name), name)
		assert.Nil(t, flag.Lookup(name), name)
	}
	assert.Equal(t, "3", Flags().Lookup("iterations").DefValue)
	assert.Nil(t, bench.Flags().Lookup("fix"), "an importer does not get it")
}
