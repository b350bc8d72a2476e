#!/bin/sh
# Usage: new-glibc.sh PROGRAM, in the environment's folder.
#
# Kreuzberg's prebuilt libraries need glibc 2.39. Where the system's is older, this
# makes PROGRAM, a runtime from conda-forge, start on conda-forge's glibc.
set -eu

have=$(getconf GNU_LIBC_VERSION)
if [ "${have#glibc 2.}" -ge 39 ]; then
	exit 0
fi

machine=$(uname -m)
rm -rf glibc
micromamba create --yes --override-channels --channel conda-forge --prefix "$PWD/glibc" \
	"sysroot_linux-$(echo "$machine" | sed s/x86_//)=2.39" patchelf
libs=$PWD/glibc/$machine-conda-linux-gnu/sysroot/lib64

# The program is a hard link into conda's package cache, so change a copy.
program=$(realpath "$1")
cp "$program" "$program.new"
glibc/bin/patchelf --set-interpreter "$libs"/ld-linux-*.so.? "$program.new"
glibc/bin/patchelf --force-rpath --set-rpath "$libs:$(glibc/bin/patchelf --print-rpath "$program"):$PWD/conda/lib" "$program.new"
mv "$program.new" "$program"
