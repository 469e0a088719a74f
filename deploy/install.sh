#!/bin/sh
# Usage: sudo deploy/install.sh [DOMAIN]
# Installs or upgrades the systemd service from an unpacked `make dist` tarball. Keeps the shop's files.
# With a domain, it also sets up HTTPS, starts the service and prints the link that makes the owner.
set -eu
cd "$(dirname "$0")/.."

SETTINGS=/var/lib/shopbot/.env

say() { echo "install: $*" >&2; }
fail() { say "$*"; exit 1; }

# The service owns its folder, so root must not follow a link that was put there.
as_service() { runuser -u shopbot -- "$@"; }

is_domain() {
    case $1 in *[!a-z0-9.-]*) return 1 ;; esac
    echo "$1" | grep -Eq '^([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+$'
}

install_service() {
    deploy/install-redis.sh
    id shopbot >/dev/null 2>&1 ||
        useradd --system --user-group --home-dir /var/lib/shopbot --shell /usr/sbin/nologin shopbot
    install -d -m 700 -o shopbot -g shopbot /var/lib/shopbot

    # By a rename, so that a bot that restarts meanwhile never finds half a binary.
    install -D -m 755 shopbot /usr/local/lib/shopbot/shopbot.new
    mv /usr/local/lib/shopbot/shopbot.new /usr/local/lib/shopbot/shopbot
    install -D -m 755 deploy/as-service.sh /usr/local/bin/shopbot
    install -m 644 deploy/shopbot.service /etc/systemd/system/
    systemctl daemon-reload
}

set_public_url() {
    [ -e $SETTINGS ] || as_service sh -c "umask 077 && cat >$SETTINGS" <.env.example
    line='^ *\(export \)\{0,1\}PUBLIC_URL *=.*'
    if as_service grep -q "$line" $SETTINGS; then
        as_service sed -i "s|$line|PUBLIC_URL=https://$domain|" $SETTINGS
    else
        printf '\nPUBLIC_URL=https://%s\n' "$domain" | as_service tee -a $SETTINGS >/dev/null
    fi
}

# Where the bot listens, as this machine reaches it.
bot_address() {
    bind=$(as_service sed -n "s/^ *\(export \)\{0,1\}BIND *= *[\"']\{0,1\}\([][0-9a-f.:]*\).*/\2/p" $SETTINGS | tail -n 1)
    echo "${bind:-127.0.0.1:8080}" | sed 's/^0\.0\.0\.0:/127.0.0.1:/'
}

# Tries for a minute or so.
answers() {
    curl -fs -o /dev/null --noproxy '*' --max-time 5 --retry 30 --retry-delay 2 --retry-max-time 60 --retry-all-errors "$@"
}

print_way_in() {
    accounts=$(/usr/local/bin/shopbot staff list 2>/dev/null) || fail "cannot read the accounts; 'shopbot staff list' says why"
    if [ -n "$accounts" ]; then
        echo "The console is at https://$domain/console/"
    else
        link=$(/usr/local/bin/shopbot staff link)
        printf '\n%s\n\n    %s\n\n%s\n' \
            "Send this link to the shop's owner, and to nobody else. It makes the owner's account:" "$link" \
            "It works once, within 24 hours. For a new one, run: shopbot staff link"
    fi
}

[ $# -le 1 ] || fail "usage: sudo deploy/install.sh [DOMAIN]"
domain=$(printf %s "${1-}" | tr '[:upper:]' '[:lower:]')
[ $# -eq 0 ] || is_domain "$domain" || fail "'$1' is not a domain; give one such as shop.vn, without https://"
[ "$(id -u)" -eq 0 ] || fail "run this with sudo"
[ -f shopbot ] || fail "run this from the tarball that 'make dist' builds"
./shopbot --version || fail "the binary does not run here; the tarball's name has the CPU and glibc that it needs"

if [ -z "$domain" ]; then
    install_service
    if [ ! -e $SETTINGS ]; then
        /usr/local/bin/shopbot init >/dev/null
        echo "Edit .env, shop.toml and orders.csv in /var/lib/shopbot, then: sudo systemctl enable --now shopbot"
    fi
    systemctl try-restart shopbot
    exit
fi

deploy/install-caddy.sh check "$domain"
install_service
set_public_url
address=$(bot_address)
deploy/install-caddy.sh install "$domain" "$address"
systemctl enable --quiet shopbot
systemctl restart shopbot
answers "http://$address/readyz" || fail "the bot did not start; 'journalctl -u shopbot' says why"

say "waiting for the certificate of $domain"
# Asked of this machine, since some networks cannot reach their own public address.
if answers --resolve "$domain:443:127.0.0.1" "https://$domain/healthz"; then
    print_way_in
else
    print_way_in
    fail "https://$domain does not work yet. Check that the domain points at this server, and that every firewall
lets ports 80 and 443 in. Caddy keeps trying; 'journalctl -u caddy' says what it meets."
fi
