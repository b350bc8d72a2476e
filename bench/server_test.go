package bench

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/extractbench/extractbench/bench/record"
)

// With these arguments the test binary is a server that holds 200 MB.
func init() {
	if len(os.Args) != 3 || os.Args[1] != "-serve-on" {
		return
	}
	held := bytes.Repeat([]byte{1}, 200e6)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[2], http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch script, _ := io.ReadAll(r.Body); string(script) {
		case "hang":
			time.Sleep(time.Hour)
		case "crash":
			log.Fatal("out of luck")
		}
		fmt.Fprint(w, "the truth")
		runtime.KeepAlive(held)
	})))
}

func TestALocalServerIsMeasuredAndStartedAnew(t *testing.T) {
	t.Parallel()
	manifests := folder(t, map[string]string{"local/adapter.toml": fmt.Sprintf(
		"formats = ['txt']\noutput = 'text'\n[http]\nserver = [%q, '-serve-on', '{port}']\nurl = 'http://127.0.0.1:{port}'\nsend = 'bytes'", os.Args[0])})
	local := func(scripts map[string]string, args ...string) finished {
		return runSuite(t, append(args, "-adapters", manifests, "-frameworks=local", "-fixtures", scripted(t, scripts), "-iterations=1", "-warmup=0")...)
	}
	run := local(map[string]string{"a": "1", "b": "2", "c": "hang", "d": "3", "e": "crash", "f": "4"}, "-mode=single-file", "-doc-timeout=3s")
	of := func(fixture string) record.Case { return run.find(t, "local", record.SingleFile, fixture) }
	assert.Equal(t, record.Timeout, of("c").Outcome)
	assert.Regexp(t, "the server stopped: .*out of luck", of("e").Error)
	assert.Equal(t, record.OK, of("f").Outcome)
	assert.False(t, of("a").Remote)
	require.NotNil(t, of("d").Memory)
	assert.Greater(t, of("d").Memory.Peak, int64(200e6))

	// A batch's calls go to one server.
	batch := local(map[string]string{"a": "1"}, "-mode=batch").find(t, "local", record.Batch, "a")
	require.NotNil(t, batch.Memory, batch.Error)
	assert.InDelta(t, 290e6, batch.Memory.Peak, 90e6)
}
