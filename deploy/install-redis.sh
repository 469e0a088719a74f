#!/bin/sh
# Installs a Redis server with apt, dnf or brew, unless Redis 7+ or Valkey is already on PATH.
set -eu

say() { echo "install-redis: $*" >&2; }
fail() { say "$*"; exit 1; }

run() {
    say "running: $*"
    "$@"
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        run "$@"
    elif command -v sudo >/dev/null; then
        run sudo "$@"
    else
        fail "there is no sudo here; run this script as root"
    fi
}

has_server() {
    for server in valkey-server redis-server; do
        major=$("$server" --version 2>/dev/null | sed -n 's/.* v=\([0-9][0-9]*\)\..*/\1/p')
        if [ "${major:-0}" -ge 7 ]; then return 0; fi
    done
    return 1
}

install_with_apt() {
    as_root apt-get update -qq
    # Some releases have only an older Redis, and some of those have Valkey.
    major=$(apt-cache show --no-all-versions redis-server 2>/dev/null |
        sed -n 's/^Version: \([0-9]*:\)\{0,1\}\([0-9]*\)\..*/\2/p')
    if [ "${major:-0}" -ge 7 ]; then
        package=redis-server
    elif apt-cache show valkey-server >/dev/null 2>&1; then
        package=valkey-server
    else
        fail "apt offers neither Redis 7+ nor Valkey, as on Ubuntu 22.04. Add Redis's own repository, then try again:
  curl -fsSL https://packages.redis.io/gpg | sudo tee /usr/share/keyrings/redis.asc >/dev/null
  echo \"deb [signed-by=/usr/share/keyrings/redis.asc] https://packages.redis.io/deb \$(. /etc/os-release && echo \$VERSION_CODENAME) main\" | sudo tee /etc/apt/sources.list.d/redis.list"
    fi
    say "this package also installs a system service, which shopbot does not need;"
    say "to turn it off: sudo systemctl disable --now $package"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$package"
}

if has_server; then exit 0; fi

say "shopbot needs Redis 7+ or Valkey, and neither is on PATH"
if command -v apt-get >/dev/null; then
    install_with_apt
elif command -v dnf >/dev/null; then
    as_root dnf install -y valkey || as_root dnf install -y redis
elif command -v brew >/dev/null; then
    run brew install redis
else
    fail "found no apt-get, dnf or brew; install Redis 7+ or Valkey, then try again"
fi

has_server || fail "there is still no redis-server 7+ or valkey-server on PATH"
say "done"
