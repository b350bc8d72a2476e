package env

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheScriptMeasuresARealPython(t *testing.T) {
	python, err := exec.LookPath("python3")
	if err != nil || exec.CommandContext(t.Context(), python, "--version").Run() != nil {
		t.Skip("python3 is not installed")
	}
	out, err := exec.CommandContext(t.Context(), python, "-I", "-c", measurePython).CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.Regexp(t, `^\d{7,}\s*$`, string(out))
}
