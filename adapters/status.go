package adapters

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/extractbench/extractbench/adapters/internal/env"
	"github.com/extractbench/extractbench/fixtures/display"
)

// ErrNotInstalled matches each error of [Framework.Status] that [Setup] would mend.
var ErrNotInstalled = env.ErrNotInstalled

// Status returns the version that would run. An error means that the preset is
// unavailable, and says why and how to install it. It installs nothing.
func (f Framework) Status(ctx context.Context, preset string) (version string, err error) {
	if f.extract != nil {
		return f.Version, nil
	}
	version, err = f.environment().Status(ctx, preset)
	return version, f.withHint(err, preset)
}

// withHint adds to an error that a set-up would mend what the user types to do so.
func (f Framework) withHint(err error, preset string) error {
	missing, ok := errors.AsType[env.NotInstalled](err)
	if !ok {
		return err
	}
	name := f.Name
	if missing.OnRequest {
		name += "/" + preset
	}
	command := display.Command("setup", name)
	if f.dir != "" && display.Installed {
		command += " --adapters '" + strings.ReplaceAll(f.dir, "'", `'\''`) + "'"
	} else if f.dir != "" {
		command += fmt.Sprintf(` ARGS='-adapters "%s"'`, f.dir)
	}
	return fmt.Errorf("%w; run: %s", err, command)
}
