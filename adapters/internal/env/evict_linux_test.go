package env_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/extractbench/extractbench/adapters"
)

// cachedFile writes a file, and returns a function that says whether it is still
// in the page cache. It skips the test where files live in memory.
func cachedFile(t *testing.T, path string) func() bool {
	data := make([]byte, 1<<20)
	require.NoError(t, os.WriteFile(path, data, 0o666))
	file, err := os.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { file.Close() })
	mapped, err := unix.Mmap(int(file.Fd()), 0, len(data), unix.PROT_READ, unix.MAP_SHARED)
	require.NoError(t, err)
	t.Cleanup(func() { _ = unix.Munmap(mapped) })
	cached := func() bool {
		pages := make([]byte, len(data)/os.Getpagesize())
		_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(&mapped[0])), uintptr(len(mapped)), uintptr(unsafe.Pointer(&pages[0])))
		require.Zero(t, errno)
		return slices.Contains(pages, 1)
	}
	require.NoError(t, file.Sync())
	if unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED) != nil || cached() {
		t.Skip("this file system cannot evict")
	}
	require.NoError(t, os.WriteFile(path, data, 0o666))
	require.True(t, cached())
	return cached
}

func TestSetupEvictsTheEnvironment(t *testing.T) {
	env := emptyCache(t)
	f := tool(t, installable, "1", "module a")
	install(t, f)
	cached := cachedFile(t, filepath.Join(env(), "bin", "library.so"))
	install(t, f)
	assert.False(t, cached())
}

func TestOpenEvictsOnlyOnRequest(t *testing.T) {
	env, jar := emptyCache(t), filepath.Join(t.TempDir(), "tool.jar")
	f := tool(t, strings.Replace(installable, `"{document}"`, fmt.Sprintf(`%q, "{document}"`, jar), 1), "1", "module a")
	install(t, f)
	library, named := cachedFile(t, filepath.Join(env(), "library.so")), cachedFile(t, jar)
	for _, request := range []string{"", "1"} {
		t.Setenv("EXTRACTBENCH_EVICT", request)
		extractor, err := f.Open(adapters.Config{})
		require.NoError(t, err)
		extractor.Close()
		assert.Equal(t, request == "", library(), "the environment")
		assert.Equal(t, request == "", named(), "a file on the command line")
	}
}
