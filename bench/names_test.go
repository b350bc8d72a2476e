package bench

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/adapters/adaptertest"
	"github.com/extractbench/extractbench/bench/record"
)

func TestAFormatRunsUnderEitherSpelling(t *testing.T) {
	tool := adaptertest.FakeDriver("tool")
	tool.Formats = []string{"tif", "jpeg", "htm", "tex"}
	corpus := folder(t, map[string]string{"a.tif": "text", "b.jpeg": "text", "c.htm": "text", "d.tex": "text"})
	run := runSuite(t, append(using(t, tool), "-fixtures", corpus, "-mode=single-file", "-iterations=1", "-ocr")...)
	require.Zero(t, run.status, run.stderr)
	require.Len(t, run.Cases, 4)
	for _, c := range run.Cases {
		assert.Equal(t, record.OK, c.Outcome, c.Fixture)
	}
}

func TestSetupTakesANameInAnyLetterCase(t *testing.T) {
	manifests := using(t, adaptertest.FakeDriver("MyTool"))
	for _, name := range []string{"MyTool", "mytool"} {
		run := runSuite(t, append(manifests, "-setup", name)...)
		assert.Zero(t, run.status, run.stderr)
		assert.Contains(t, run.stdout, "MyTool\n  ready")
	}
}
