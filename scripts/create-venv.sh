#!/bin/sh
# Usage: create-venv.sh PYTHON FOLDER
set -eu
. "$(dirname "$0")/apt.sh"

if ! "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "bbridge needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12" >&2
    exit 1
fi
# Debian ships Python without the part that puts pip into a new environment.
"$1" -c 'import ensurepip' 2> /dev/null ||
    apt_install "$("$1" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
"$1" -m venv "$2"
