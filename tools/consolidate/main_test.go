package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts the command on the PATH.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"consolidate": main}) }
