package env

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARealPythonIsMeasured(t *testing.T) {
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip(err)
	}
	env := t.TempDir()
	require.NoError(t, exec.Command(python, "-m", "venv", "--without-pip", filepath.Join(env, "venv")).Run())
	bytes, err := pythonBytes(t.Context(), places{env: env})
	require.NoError(t, err)
	assert.Greater(t, bytes, int64(1e6))
}
