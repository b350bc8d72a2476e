package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestValidationOfAnotherCorpus(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{
		"a.pdf": {Data: []byte("%PDF")},
		"a.md":  {Data: []byte("<h1>Closed on Monday</h1>")},
		"a.json": {Data: []byte(`{"document": "a.pdf", "file_type": "pdf", "file_size": 1,
			"ground_truth": {"markdown_file": "a.md"}}`)},
	}))
	run := func(ok bool, test string, flags ...string) string {
		t.Helper()
		out, err := exec.Command(os.Args[0], append(flags, "-test.run=^"+test+"$", "-fixtures", dir)...).CombinedOutput()
		assert.Equal(t, ok, err == nil, "%s", out)
		return string(out)
	}
	assert.Regexp(t, `Warning: .*a.json: file_size`, run(true, "TestFixtures"))
	assert.Regexp(t, `Total +1 +1 +1 +0`, run(true, "TestFixtures", "-list-fixtures"))
	assert.Regexp(t, `Error: .*a.md: line 1: <h1>`, run(false, "TestGroundTruth"))
	assert.Regexp(t, `Rewrote .*a.md`, run(true, "TestGroundTruth", "-fix"))

	require.NoError(t, os.WriteFile(filepath.Join(dir, "b.json"),
		[]byte(`{"document": "gone.pdf", "file_type": "pdf", "expected_frameworks": ["pandok"]}`), 0o644))
	assert.Regexp(t, `(?s)Error: .*b.json: document: "gone.pdf".*unknown framework "pandok"`, run(false, "TestFixtures"))
}
