#!/bin/sh
# Installs what the system tests run, on Debian or Ubuntu. What is already there is left alone.
set -eu
cd "$(dirname "$0")/../.."

# Each is a program and the package that has it.
NEEDS="nginx:nginx openssl:openssl objdump:binutils systemd-analyze:systemd docker-compose:docker-compose
    chromium:chromium chromedriver:chromium-driver mariadbd:mariadb-server unshare:util-linux npm:npm"
# The Makefile puts its bin folder on PATH.
TOOLS=$PWD/target/tools
# What sdk_types.rs compiles the bot's requests with.
SDK=$PWD/target/anthropic-sdk
SDK_PACKAGES="@anthropic-ai/sdk@1.25.0 typescript@7.1.2"

fail() { echo "install: $*" >&2; exit 1; }

apt_install() {
    command -v apt-get >/dev/null || fail "there is no apt-get here; install these yourself: $*"
    echo "install: installing $*" >&2
    sudo=$([ "$(id -u)" -eq 0 ] || echo sudo)
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Older ones cannot send a request's body twice.
has_caddy() {
    minor=$(caddy version 2>/dev/null | sed -n 's/^v\{0,1\}2\.\([0-9]*\)\..*/\1/p')
    [ "${minor:-0}" -ge 11 ]
}

set --
for need in $NEEDS; do
    command -v "${need%:*}" >/dev/null || set -- "$@" "${need#*:}"
done
# Debian keeps PostgreSQL's server off PATH, and the Makefile adds it.
command -v initdb >/dev/null || set -- "$@" postgresql
[ $# -eq 0 ] || apt_install "$@"

if [ "$(cat "$SDK/installed" 2>/dev/null)" != "$SDK_PACKAGES" ]; then
    mkdir -p "$SDK"
    # shellcheck disable=SC2086 # One word for each package.
    npm install --prefix "$SDK" --ignore-scripts --no-audit --no-fund $SDK_PACKAGES
    echo "$SDK_PACKAGES" >"$SDK/installed"
fi

has_caddy && exit 0
for conda in micromamba mamba conda; do
    if command -v $conda >/dev/null; then
        exec $conda create -q -y -p "$TOOLS" --override-channels -c conda-forge 'caddy>=2.11'
    fi
done
apt_install caddy
has_caddy || fail "apt's Caddy is older than 2.11; put a newer one on PATH: https://caddyserver.com/docs/install"
