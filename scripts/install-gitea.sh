#!/bin/sh
# Usage: install-gitea.sh FOLDER. Puts Gitea, and the git that it needs, into FOLDER/bin.
set -eu
[ ! -e "$1/.installed" ] || exit 0
if ! command -v micromamba > /dev/null; then
    echo "Gitea comes from conda-forge. Install micromamba, then try again." >&2
    exit 1
fi
mkdir -p "$(dirname "$1")"
micromamba create --yes --quiet --prefix "$(realpath "$1")" --channel conda-forge gitea=1.25.5 git
touch "$1/.installed"
