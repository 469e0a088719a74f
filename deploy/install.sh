#!/bin/sh
# Installs or upgrades the systemd service from an unpacked `make dist` tarball. Keeps the shop's files.
set -eu
cd "$(dirname "$0")/.."

fail() { echo "install: $*" >&2; exit 1; }

[ "$(id -u)" -eq 0 ] || fail "run this with sudo"
[ -f shopbot ] || fail "run this from the tarball that 'make dist' builds"
./shopbot --version || fail "the binary does not run here; the tarball's name has the CPU and glibc that it needs"

deploy/install-redis.sh
id shopbot >/dev/null 2>&1 ||
    useradd --system --user-group --home-dir /var/lib/shopbot --shell /usr/sbin/nologin shopbot
install -d -m 700 -o shopbot -g shopbot /var/lib/shopbot

# By a rename, so that a bot that restarts meanwhile never finds half a binary.
install -D -m 755 shopbot /usr/local/lib/shopbot/shopbot.new
mv /usr/local/lib/shopbot/shopbot.new /usr/local/lib/shopbot/shopbot
install -D -m 755 deploy/as-service.sh /usr/local/bin/shopbot
install -m 644 deploy/shopbot.service /etc/systemd/system/

if [ ! -e /var/lib/shopbot/.env ]; then
    /usr/local/bin/shopbot init >/dev/null
    echo "Edit .env, shop.toml and orders.csv in /var/lib/shopbot, then: sudo systemctl enable --now shopbot"
fi
systemctl daemon-reload
systemctl try-restart shopbot
