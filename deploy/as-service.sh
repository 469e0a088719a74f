#!/bin/sh
# Installed as /usr/local/bin/shopbot. Runs a command in the service's folder and as its user,
# so that it finds the same settings and Redis, and leaves no file that the service cannot open.
set -eu

[ "$(id -u)" -eq 0 ] || exec sudo "$0" "$@"
cd /var/lib/shopbot
exec runuser -u shopbot -- /usr/local/lib/shopbot/shopbot "$@"
