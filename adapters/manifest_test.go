package adapters_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/extractbench/extractbench/adapters"
	"github.com/extractbench/extractbench/fixtures"
)

const minimal = `formats = ["pdf"]
output = "text"
command = ["tool", "{document}"]
`

// folderOf writes files, given as name and content in turn, to a new folder.
func folderOf(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte(files[i+1]), 0o666))
	}
	return dir
}

func TestBuiltinHasTheReferencesWithPinnedVersions(t *testing.T) {
	all, err := adapters.Builtin()
	require.NoError(t, err)
	var names []string
	for _, f := range all {
		names = append(names, f.Name)
		if f.Remote(adapters.DefaultPreset) {
			continue
		}
		assert.NotEmpty(t, f.Licence, f.Name)
		require.NotNil(t, f.Install, f.Name)
		for _, requirement := range f.Install.Pip {
			assert.Contains(t, requirement, "==", f.Name)
		}
	}
	assert.Subset(t, names, strings.Fields(`docling markitdown pandoc unstructured tika pymupdf4llm
		pdfplumber mineru pypdf pdfminer pdftotext playa-pdf`))
}

func TestLoadReadsAManifestAsPeopleSaveIt(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(minimal)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"clean":  minimal,
		"BOM":    "\ufeff" + minimal,
		"UTF-16": utf16,
		"CRLF":   strings.ReplaceAll(minimal, "\n", "\r\n"),
		"typed":  "Formats = ['.PDF', ' pdf', '*.pdf']\nOUTPUT = 'Text'\ncommand = ['tool', '{document}']",
	} {
		t.Run(name, func(t *testing.T) {
			all, err := adapters.Load(folderOf(t, "mine/adapter.toml", text, "notes/README.md", ""))
			require.NoError(t, err)
			require.Len(t, all, 1)
			f := all[0]
			assert.Equal(t, []string{"mine", "mine", "text"}, []string{f.Name, f.Engine, f.Output})
			assert.Equal(t, []string{"pdf"}, f.Formats)
			assert.Equal(t, []string{"tool", "{document}"}, f.Command)
		})
	}
}

func TestLoadNamesTheFileTheFieldAndTheFix(t *testing.T) {
	replace := func(old, with string) string { return strings.Replace(minimal, old, with, 1) }
	for want, text := range map[string]string{
		":4: ouput: unknown key; use one of batch, command":     minimal + `ouput = "text"`,
		"presets.a.option: unknown key; use one of dimensions":  minimal + "[presets.a]\noption = 1",
		"unknown key; use one of env, on_request":               minimal + "[[install.steps]]\nrnu = []",
		":1: formats: wrong type; write a list of texts":        replace(`["pdf"]`, `"pdf"`),
		":4: batch: wrong type; write true or false":            minimal + `batch = "yes"`,
		":4: version: wrong type; write text in quotes":         minimal + `version = 1.5`,
		`:2: "output = text"`:                                   replace(`"text"`, `text`),
		"'single' ones around a backslash":                      replace(`"tool"`, `"C:\Users\tool"`),
		"already defined":                                       minimal + `output = "text"`,
		"command: missing":                                      "",
		"command, driver: both are set":                         minimal + `driver = ["tool"]`,
		"command: no argument has {document}":                   replace(`"tool", "{document}"`, `"tool {document}"`),
		"driver: has {document}":                                replace("command", "driver"),
		"batch: a command cannot":                               minimal + "batch = true",
		"formats: missing":                                      replace(`"pdf"`, ""),
		`formats: "pdf, docx" is not a file type`:               replace("pdf", "pdf, docx"),
		"output: missing":                                       replace(`output = "text"`, ""),
		`output: unknown value "md"; use one of text, markdown`: replace("text", "md"),
		`presets: "a/b" is not a valid name`:                    minimal + `[presets."a/b"]`,
		`presets.a.ocr: unknown value "yes"`:                    minimal + `presets.a.ocr = "yes"`,
		`fallback: there is no preset "a"`:                      minimal + `fallback = "a"`,
		`install.files: cannot read "../x"`:                     minimal + `install.files = ["../x"]`,
		`install: "[" is not a pattern`:                         minimal + `install.models = ["["]`,
		"install.steps.run: missing":                            minimal + "[[install.steps]]",
		"over the limit of 64 KiB":                              "a = " + strings.Repeat("[", 1<<20),
	} {
		dir := folderOf(t, "mine/adapter.toml", text)
		_, err := adapters.Load(dir)
		assert.ErrorContains(t, err, filepath.Join(dir, "mine", "adapter.toml"), want)
		assert.ErrorContains(t, err, want)
	}
}

func TestLoadLeavesNoFolderOutUnnoticed(t *testing.T) {
	for want, dir := range map[string]string{
		"no framework here":             folderOf(t),
		"name a folder that holds":      filepath.Join(folderOf(t), "absent"),
		"rename it to adapter.toml":     folderOf(t, "a/adapter.toml", minimal, "b/adapter.toml.txt", minimal),
		`"my tool" is not a valid name`: folderOf(t, "my tool/adapter.toml", minimal),
	} {
		_, err := adapters.Load(dir)
		assert.ErrorContains(t, err, want)
	}
}

func TestCatalogPrefersTheUsersFramework(t *testing.T) {
	builtin, err := adapters.Builtin()
	require.NoError(t, err)
	all, err := adapters.Catalog(filepath.Join(folderOf(t, "pypdf/adapter.toml", minimal), "pypdf"))
	require.NoError(t, err)
	require.Len(t, all, len(builtin))
	for _, f := range all {
		assert.Equal(t, f.Name == "pypdf", f.Install == nil && f.HTTP == nil, f.Name)
	}
}

func TestEitherSpellingOfAFormatReadsItsDocuments(t *testing.T) {
	for _, extension := range []string{"tif", "jpeg", "htm", "tex", "nxml", "TIF"} {
		corpus, err := fixtures.Load(folderOf(t, "a."+extension, "text"))
		require.NoError(t, err)
		own := strings.Replace(minimal, "pdf", extension, 1)
		all, err := adapters.Load(folderOf(t, "a/adapter.toml", own, "b/adapter.toml", minimal+`presets.default.formats = ["*.`+extension+`"]`))
		require.NoError(t, err)
		byHand := adapters.Framework{Name: "by-hand", Formats: []string{extension}}
		for _, f := range append(all, adapters.Func("function", []string{"." + extension}, nil), byHand) {
			preset, _ := f.Preset(adapters.DefaultPreset)
			assert.Equal(t, []string{strings.ToLower(extension), corpus.Fixtures[0].Format}, preset.Formats, f.Name)
		}
	}
}
