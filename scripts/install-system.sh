#!/bin/sh
# Install whatever debian-packages.txt lists and this machine lacks.
set -eu
here=$(dirname "$0")
. "$here/apt.sh"

present() {
    case $1 in
        /*) ls $1 > /dev/null 2>&1 ;; # Unquoted, so that a pattern expands.
        *) command -v "$1" > /dev/null ;;
    esac
}

missing=
while read -r wanted package second_choice <&3; do
    case $wanted in "" | "#"*) continue ;; esac
    present "$wanted" && continue
    if [ -n "$second_choice" ]; then
        can_install && apt_update
        [ -n "$(apt_candidate "$package")" ] || package=$second_choice
    fi
    missing="$missing $package"
done 3< "$here/debian-packages.txt"

[ -n "$missing" ] || exit 0
apt_install $missing

# Debian starts a server as soon as it is installed. The tests start their own, on loopback.
[ -d /run/systemd/system ] || exit 0
for package in $missing; do
    case $package in nginx | caddy | haproxy) as_root systemctl disable --now "$package" ;; esac
done
