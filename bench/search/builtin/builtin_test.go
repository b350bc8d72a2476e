package builtin

import (
	"flag"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	if os.Getenv("EXTRACTBENCH_TEST_AS") == "command" {
		Main()
	}
	m.Run()
}

func TestMainNeedsNoCheckout(t *testing.T) {
	cmd := exec.Command(os.Args[0], "-test.bench=Search", "-embedder=hashed", "-iterations=1")
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "EXTRACTBENCH_TEST_AS=command", "BACKEND_URL=")
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Regexp(t, `BenchmarkSearch/variant=.* ndcg`, string(out))
}

func TestFlagsHasEveryFlagAndDeclaresNone(t *testing.T) {
	for _, name := range []string{"backend-url", "embedder"} {
		assert.NotNil(t, Flags().Lookup(name), name)
		assert.Nil(t, flag.Lookup(name), name)
	}
}
