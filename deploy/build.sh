#!/bin/sh
# Builds the release binary for an old glibc, packs it into dist/, and prints the tarball's path.
# Zig is the C compiler and linker, since it can target any glibc. It is installed in target/, from PyPI.
set -eu
cd "$(dirname "$0")/.."

# Debian 10 has this one, and Ubuntu 20.04 a later one.
GLIBC=2.28
TARGET=$(uname -m)-unknown-linux-gnu
TOOLS=$PWD/target/zig

fail() { echo "build: $*" >&2; exit 1; }

[ "$(uname -s)" = Linux ] || fail "a server needs a binary built on Linux"
[ -x "$TOOLS/bin/pip" ] || python3 -m venv "$TOOLS" || fail "this needs Python 3 with venv: sudo apt install python3-venv"
"$TOOLS/bin/pip" install --quiet --disable-pip-version-check cargo-zigbuild==0.24.1 ziglang==0.17.1

PATH=$TOOLS/bin:$PATH cargo zigbuild --release --locked --target "$TARGET.$GLIBC"
deploy/pack.sh "target/$TARGET/release/shopbot" dist $GLIBC
