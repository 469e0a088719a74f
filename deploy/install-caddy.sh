#!/bin/sh
# Usage: install-caddy.sh check DOMAIN | install DOMAIN UPSTREAM
# The part of install.sh that puts Caddy in front of the bot. `check` changes nothing, and fails if
# Caddy would disturb another site.
set -eu
cd "$(dirname "$0")"

CONFIG=/etc/caddy/Caddyfile
# What this script last wrote there, to tell whether someone has edited it since.
WRITTEN=/usr/local/lib/shopbot/Caddyfile
# Of Caddy 2. Older ones cannot send a webhook's body twice, and refuse our Caddyfile.
MIN_MINOR=11
REPOSITORY=https://dl.cloudsmith.io/public/caddy/stable
KEY=/usr/share/keyrings/caddy-stable.asc

say() { echo "install: $*" >&2; }
fail() { say "$*"; exit 1; }

refuse() {
    fail "$* Nothing was changed.
To put shopbot behind the proxy that you have, run deploy/install.sh without a domain, and see
\"Behind your own proxy\" in docs/operations.md."
}

apt_install() {
    say "installing $*"
    # A new server's own updates may hold the lock for minutes.
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-confold "$@"
}

# Reads a version from standard input.
is_recent() {
    minor=$(sed -n 's/^v\{0,1\}2\.\([0-9]*\)\..*/\1/p')
    [ "${minor:-0}" -ge $MIN_MINOR ]
}

has_caddy() { caddy version 2>/dev/null | is_recent; }

apt_has_caddy() { apt-cache show --no-all-versions caddy 2>/dev/null | sed -n 's/^Version: //p' | is_recent; }

# Whether the Caddyfile is missing, or just as the package or this script left it.
may_replace_config() {
    [ -e $CONFIG ] || return 0
    cmp -s $CONFIG $WRITTEN && return 0
    sum=$(md5sum <$CONFIG)
    dpkg-query -W -f '${Conffiles}\n' caddy 2>/dev/null | grep -qF "$CONFIG ${sum%% *}"
}

# Whether it is our Caddyfile for this domain, perhaps with someone's edits.
config_serves_bot() {
    grep -q SHOPBOT_UPSTREAM $CONFIG && grep -qF -e "{\$SHOPBOT_DOMAIN:$domain}" $CONFIG
}

check() {
    command -v apt-get >/dev/null || refuse "HTTPS is set up only on Debian and Ubuntu."
    listeners=$(ss -Hltnp '( sport = :80 or sport = :443 )')
    if systemctl is-active --quiet caddy; then
        listeners=$(echo "$listeners" | grep -v '(("caddy",' || true)
    fi
    if [ -n "$listeners" ]; then
        program=$(echo "$listeners" | sed -n 's/.*(("\([^"]*\)".*/\1/p' | head -n 1)
        refuse "${program:-another program} holds port 80 or 443, which Caddy needs."
    fi
    may_replace_config || config_serves_bot ||
        refuse "$CONFIG holds a configuration that is not shopbot's for $domain."
}

install_packages() {
    has_caddy && command -v curl >/dev/null && return
    apt-get update -qq
    apt_install ca-certificates curl
    has_caddy && return
    if ! apt_has_caddy; then
        say "this release has no Caddy 2.$MIN_MINOR or later, so Caddy's own repository is added"
        curl -fsSL -o $KEY $REPOSITORY/gpg.key
        echo "deb [signed-by=$KEY] $REPOSITORY/deb/debian any-version main" >/etc/apt/sources.list.d/caddy-stable.list
        chmod 644 $KEY
        apt-get update -qq
    fi
    apt_install caddy
    has_caddy || fail "the caddy on PATH is still older than 2.$MIN_MINOR; see https://caddyserver.com/docs/install"
    # An older one may still be running.
    systemctl try-restart caddy
}

write_config() {
    sed -e "s/bot\.example\.com/$domain/g" -e "s/127\.0\.0\.1:8080/$upstream/" Caddyfile >$WRITTEN.new
    caddy adapt --adapter caddyfile --config $WRITTEN.new >/dev/null || fail "Caddy refuses the new Caddyfile"
    install -D -m 644 $WRITTEN.new $CONFIG
    mv $WRITTEN.new $WRITTEN
}

domain=$2
case $1 in
check) check ;;
install)
    upstream=$3
    # Asked before the package is upgraded, which changes what its own file is.
    if may_replace_config; then
        install_packages
        write_config
    else
        install_packages
        say "$CONFIG has been edited, so it is kept; compare it with deploy/Caddyfile"
    fi
    systemctl enable --quiet caddy
    systemctl reload-or-restart caddy
    ;;
*) fail "usage: install-caddy.sh check DOMAIN | install DOMAIN UPSTREAM" ;;
esac
