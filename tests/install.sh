#!/bin/sh
# Installs what the tests need with apt or dnf, unless it is there already: libfaketime, which moves the clock, and
# ffmpeg, which converts voice notes.
set -eu

say() { echo "tests/install: $*" >&2; }
fail() { say "$*"; exit 1; }

as_root() {
    if [ "$(id -u)" -ne 0 ]; then
        command -v sudo >/dev/null || fail "there is no sudo here; run this script as root"
        set -- sudo "$@"
    fi
    say "running: $*"
    "$@"
}

# tests/support/clock.rs looks in the same folders.
has_libfaketime() {
    for folder in "/usr/lib/$(uname -m)-linux-gnu" /usr/lib64 /usr/lib /usr/local/lib; do
        if [ -e "$folder/faketime/libfaketimeMT.so.1" ]; then return 0; fi
    done
    return 1
}

if has_libfaketime && command -v ffmpeg >/dev/null; then exit 0; fi

if [ "$(uname -s)" != Linux ]; then
    # No error, so that the other tests still run.
    say "the tests that move the clock need Linux and will fail here; run them in a container or a virtual machine"
    exit 0
fi

say "the tests need libfaketime and ffmpeg, and one is not installed"
if command -v apt-get >/dev/null; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends libfaketime ffmpeg
elif command -v dnf >/dev/null; then
    as_root dnf install -y libfaketime ffmpeg-free
else
    fail "found no apt-get or dnf; install libfaketime and ffmpeg, then try again"
fi

has_libfaketime || fail "there is still no faketime/libfaketimeMT.so.1 in the system's library folders"
say "done"
