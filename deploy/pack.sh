#!/bin/sh
# Usage: deploy/pack.sh BINARY FOLDER [GLIBC]
# Packs a Linux binary with what a server needs, and prints the tarball's path.
# Refuses a binary that needs a later glibc than GLIBC.
set -eu

[ "$(uname -s)" = Linux ] || { echo "pack: a server needs a binary built on Linux" >&2; exit 1; }
binary=$1
folder=$2
source=$(dirname "$0")/..

version=$("$binary" --version)
name=shopbot-${version##* }
glibc=$(objdump -p "$binary" | grep -o 'GLIBC_[0-9][0-9.]*' | sort -V | tail -n 1)
if [ $# -ge 3 ] && [ "$(printf '%s\n' "$glibc" "GLIBC_$3" | sort -V | tail -n 1)" != "GLIBC_$3" ]; then
    echo "pack: the binary needs $glibc, which is later than $3" >&2
    exit 1
fi
tarball=$folder/$name-$(uname -m)${glibc:+-glibc${glibc#GLIBC_}}.tar.gz

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage/$name/deploy" "$folder"
cp "$binary" "$stage/$name/shopbot"
cp -R "$source/README.md" "$source/CHANGELOG.md" "$source/docs" "$source/.dockerignore" "$source/.env.example" "$stage/$name/"
# By name, since a compose deployment keeps its secrets in this folder.
for file in Caddyfile nginx.conf shopbot.service compose.yaml install.sh install-caddy.sh install-redis.sh as-service.sh; do
    cp "$source/deploy/$file" "$stage/$name/deploy/"
done
sed 's/^ARG ORIGIN=source$/ARG ORIGIN=tarball/' "$source/deploy/Dockerfile" >"$stage/$name/deploy/Dockerfile"
tar -czf "$tarball" -C "$stage" --owner=0 --group=0 --mode=u+rw,go=rX "$name"
echo "$tarball"
