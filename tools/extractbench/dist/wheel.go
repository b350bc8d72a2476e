package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// metadata describes the package. Set-up installs Python frameworks with uv.
const metadata = `Metadata-Version: 2.4
Name: extractbench
Version: %s
Summary: Choose a document extractor, and keep one from regressing
License-Expression: MIT
License-File: LICENSE
Requires-Dist: uv
`

// A member is a file in a wheel.
type member struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// writeWheel packs binary as a script, which pip puts on PATH as it is, and
// returns the wheel's path. It replaces the platform's wheels of other versions.
func writeWheel(folder, binary string, platforms []string) (string, error) {
	info, infoErr := buildinfo.ReadFile(binary)
	program, programErr := os.ReadFile(binary)
	licence, licenceErr := os.ReadFile("LICENSE")
	if err := errors.Join(infoErr, programErr, licenceErr); err != nil {
		return "", err
	}
	version := pythonVersion(info.Main.Version)
	name := "extractbench-" + version
	format := "Wheel-Version: 1.0\nGenerator: extractbench\nRoot-Is-Purelib: false\n"
	for _, platform := range platforms {
		format += "Tag: py3-none-" + platform + "\n"
	}
	wheel, err := pack(name+".dist-info/RECORD", []member{
		{name + ".data/scripts/extractbench", 0o755, program},
		{name + ".dist-info/METADATA", 0o644, fmt.Appendf(nil, metadata, version)},
		{name + ".dist-info/WHEEL", 0o644, []byte(format)},
		{name + ".dist-info/licenses/LICENSE", 0o644, licence},
	})
	suffix := "-py3-none-" + strings.Join(platforms, ".") + ".whl"
	older, _ := fs.Glob(os.DirFS(folder), "extractbench-*"+suffix)
	for _, file := range older {
		err = errors.Join(err, os.Remove(filepath.Join(folder, file)))
	}
	path := filepath.Join(folder, name+suffix)
	if err == nil {
		err = atomicwriter.WriteFile(path, wheel, 0o644)
	}
	return path, err
}

// pack zips members, and their hashes under the name record.
func pack(record string, members []member) ([]byte, error) {
	var hashes []byte
	for _, m := range members {
		sum := sha256.Sum256(m.content)
		hashes = fmt.Appendf(hashes, "%s,sha256=%s,%d\n", m.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(m.content))
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, m := range append(members, member{record, 0o644, append(hashes, record+",,\n"...)}) {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(m.mode)
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(m.content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

// pythonVersion spells a module's version as Python's packages must. Whatever is
// not a tagged release is a development release of the next one.
func pythonVersion(version string) string {
	if !semver.IsValid(version) {
		return "0.0.0.dev0"
	}
	release := strings.TrimSuffix(semver.Canonical(version), semver.Prerelease(version))[1:]
	if committed, err := module.PseudoVersionTime(version); err == nil {
		return release + ".dev" + committed.Format("20060102150405")
	}
	if "v"+release != version {
		return release + ".dev0"
	}
	return release
}
