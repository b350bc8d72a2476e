package adapters

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A launch is a framework's command line and environment, ready to run but for
// {document} and {ocr}.
type launch struct {
	// argv starts with the program's absolute path.
	argv []string
	// env is the whole environment, as for exec.Cmd.
	env []string
}

// quiet switches off telemetry, for installers and frameworks alike.
var quiet = map[string]string{
	"DO_NOT_TRACK":                "1",
	"SCARF_NO_ANALYTICS":          "true",
	"HF_HUB_DISABLE_TELEMETRY":    "1",
	"DOTNET_CLI_TELEMETRY_OPTOUT": "1",
	"ORT_DISABLE_TELEMETRY":       "1",
	"GRADIO_ANALYTICS_ENABLED":    "False",
}

// offline keeps downloads out of a measurement.
var offline = map[string]string{"HF_HUB_OFFLINE": "1", "TRANSFORMERS_OFFLINE": "1"}

// launch returns what starts f for a measurement.
func (f Framework) launch() (launch, error) {
	p, err := f.places()
	if err != nil {
		return launch{}, err
	}
	return p.launch(slices.Concat(f.Command, f.Driver), offline, f.Env)
}

// places are the folders that {dir}, {lib} and {env} stand for. Env is empty for
// a framework that installs nothing.
type places struct{ dir, lib, env string }

// places finds f's folders, and unpacks those that are embedded.
func (f Framework) places() (p places, err error) {
	if p.dir = f.dir; p.dir == "" && f.files != nil {
		p.dir, err = unpack(f.Name, f.files)
	} else {
		p.dir, err = filepath.Abs(p.dir)
	}
	if err != nil {
		return p, err
	}
	lib, _ := fs.Sub(builtin, libFolder)
	if p.lib, err = unpack("lib", lib); err != nil {
		return p, err
	}
	if f.Install != nil {
		p.env, err = f.envDir()
	}
	return p, err
}

func (p places) expand(s string) string {
	return strings.NewReplacer("{dir}", p.dir, "{lib}", p.lib, "{env}", p.env).Replace(s)
}

// launch expands argv and finds its program. Later sets of variables win.
func (p places) launch(argv []string, variables ...map[string]string) (launch, error) {
	l := launch{env: p.environ(variables)}
	for _, arg := range argv {
		l.argv = append(l.argv, p.expand(arg))
	}
	if len(argv) == 0 {
		return l, errors.New("no command or driver")
	}
	var err error
	l.argv[0], err = p.find(l.argv[0])
	return l, err
}

func (p places) environ(variables []map[string]string) []string {
	set := maps.Clone(quiet)
	set["PYTHONPATH"] = prepend("PYTHONPATH", filepath.Join(p.lib, "python"))
	if p.env != "" {
		// Nothing of the user's own Python may shadow the pinned packages.
		set["PYTHONPATH"], set["PYTHONHOME"] = filepath.Join(p.lib, "python"), ""
		set["PATH"] = prepend("PATH", p.bins()...)
		set["HF_HOME"] = filepath.Join(p.env, "models", "huggingface")
		set["HF_HUB_CACHE"] = filepath.Join(set["HF_HOME"], "hub")
	}
	for _, more := range variables {
		for name, value := range more {
			set[name] = p.expand(value)
		}
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, replaced := set[name]
		return replaced
	})
	for _, name := range slices.Sorted(maps.Keys(set)) {
		env = append(env, name+"="+set[name])
	}
	return env
}

// prepend returns the list in an environment variable, with folders before it.
func prepend(variable string, folders ...string) string {
	return strings.Join(append(folders, filepath.SplitList(os.Getenv(variable))...), string(os.PathListSeparator))
}

// bins returns the environment's folders of programs.
func (p places) bins() []string {
	if p.env == "" {
		return nil
	}
	bins := []string{"bin", "venv/bin", "conda/bin"}
	if runtime.GOOS == "windows" {
		bins = []string{"bin", "venv/Scripts", "conda", "conda/Library/bin", "conda/Scripts", "conda/bin"}
	}
	for i, bin := range bins {
		bins[i] = filepath.Join(p.env, bin)
	}
	return bins
}

// find returns a program's absolute path. A bare name is looked for in the
// environment and then on PATH, and a relative path starts from {dir}.
func (p places) find(program string) (string, error) {
	var candidates []string
	switch {
	case filepath.IsAbs(program):
		candidates = []string{program}
	case filepath.Base(program) != program:
		candidates = []string{filepath.Join(p.dir, program)}
	default:
		for _, bin := range p.bins() {
			candidates = append(candidates, filepath.Join(bin, program))
		}
		candidates = append(candidates, program)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("the program %q was not found, or is not executable", candidates[len(candidates)-1])
}

// cacheDir returns a path below the folder that holds all that we install.
func cacheDir(elem ...string) (string, error) {
	root := os.Getenv("EXTRACTBENCH_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w; set EXTRACTBENCH_CACHE to a folder", err)
		}
		root = filepath.Join(user, "extractbench")
	}
	return filepath.Abs(filepath.Join(root, filepath.Join(elem...)))
}

// unpack copies embedded files to a folder named after their content, once.
func unpack(name string, files fs.FS) (string, error) {
	contents := map[string][]byte{}
	err := fs.WalkDir(files, ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			contents[path], err = fs.ReadFile(files, path)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	dir, err := cacheDir("drivers", name+"-"+digest(contents))
	if err != nil || exists(dir) {
		return dir, err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return "", fmt.Errorf("%w; set EXTRACTBENCH_CACHE to a folder that you can write", err)
	}
	temp, err := os.MkdirTemp(filepath.Dir(dir), ".unpack-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(temp)
	copied := filepath.Join(temp, "files")
	if err := os.CopyFS(copied, files); err != nil {
		return "", err
	}
	if err := os.Rename(copied, dir); err != nil && !exists(dir) { // another process may have won
		return "", err
	}
	return dir, nil
}

// digest returns a short hash of plain data.
func digest(values ...any) string {
	data, _ := json.Marshal(values)
	return fmt.Sprintf("%.6x", sha256.Sum256(data))
}

// readFile reads a file of the framework's folder, or one below {lib}.
func (f Framework) readFile(name string) ([]byte, error) {
	if shared, ok := strings.CutPrefix(name, "{lib}/"); ok {
		return builtin.ReadFile(libFolder + "/" + shared)
	}
	if f.files == nil {
		return nil, fs.ErrNotExist
	}
	return fs.ReadFile(f.files, name)
}
