package env

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestPackageRecordsGiveVersionAndFiles(t *testing.T) {
	const site = "venv/lib/python3.11/site-packages/"
	env := fstest.MapFS{
		site + "pdfminer-1.dist-info/RECORD":            {Data: []byte("other.py,,\n")},
		site + "pdfminer_six-20260107.dist-info/RECORD": {Data: []byte("\"a,b.py\",sha256=x,1\n../../../bin/tool,,\n")},
		"conda/conda-meta/poppler-data-0.4-0.json":      {Data: []byte(`{"name": "poppler-data", "version": "0.4"}`)},
		"conda/conda-meta/poppler-v26-0.json":           {Data: []byte(`{"name": "poppler", "version": "26.09.0", "files": ["bin/pdftotext"]}`)},
	}
	assert.Equal(t, installed{"20260107", []string{site + "a,b.py", "venv/bin/tool"}}, pipPackage(env, "PDFMiner.six"))
	assert.Equal(t, installed{"26.09.0", []string{"conda/bin/pdftotext"}}, condaPackage(env, "poppler"))
	assert.Zero(t, pipPackage(env, "absent"))
}
