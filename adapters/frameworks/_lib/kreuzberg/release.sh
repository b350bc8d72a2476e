#!/bin/sh
# Usage: release.sh VERSION PREFIX ARM, in the environment's folder.
#
# Unpacks the file PREFIX-PLATFORM.tar.gz of a Kreuzberg release into ./release.
# ARM is that file's word for 64-bit Arm on Linux. KREUZBERG_RELEASES names a mirror.
set -eu

case $(uname -sm) in
"Linux x86_64") platform=linux-x86_64 ;;
"Linux aarch64") platform=linux-$3 ;;
"Darwin arm64") platform=macos-arm64 ;;
*)
	echo "error: Kreuzberg has no build for $(uname -sm)" >&2
	exit 1
	;;
esac

releases=${KREUZBERG_RELEASES:-https://github.com/kreuzberg-dev/kreuzberg-lts/releases/download}
curl --fail --silent --show-error --location --output release.tar.gz "$releases/v$1/$2-$platform.tar.gz"
mkdir -p release
tar -xzf release.tar.gz -C release --strip-components 1
rm release.tar.gz
