# Shared by the install scripts: Debian packages, installed where that is possible and explained where not.

can_install() {
    command -v apt-get > /dev/null || return 1
    [ "$(id -u)" = 0 ] && return 0
    command -v sudo > /dev/null && { sudo -n true 2> /dev/null || [ -t 0 ]; }
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_update() {
    # One unreachable source fails the update, while the others may still hold what is needed.
    [ -n "${apt_updated:-}" ] || as_root apt-get update -qq || true
    apt_updated=yes
}

apt_candidate() {
    LC_ALL=C apt-cache policy "$1" 2> /dev/null | sed -n 's/^ *Candidate: \([0-9].*\)/\1/p'
}

apt_install() {
    if ! can_install; then
        echo "Missing: $*" >&2
        echo "Install them (other systems have packages of similar names), then run make again:" >&2
        echo "    sudo apt-get update && sudo apt-get install $*" >&2
        exit 1
    fi
    echo "Installing $*"
    apt_update
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}
