#!/bin/sh
# Run in the environment's folder. Pins the driver's dependencies to those in the
# kreuzberg crate's own lock file: it allows any later zip, and fails to build with one.
set -eu

crate=$(cargo metadata --format-version 1 | grep -o '[^"]*/kreuzberg-[0-9.]*/Cargo' | head -n 1)
cp "$crate.lock" Cargo.lock
cargo fetch
