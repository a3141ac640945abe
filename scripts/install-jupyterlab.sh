#!/bin/sh
# Usage: install-jupyterlab.sh PYTHON FOLDER. Puts JupyterLab into a virtual environment of its own in FOLDER.
set -eu
[ ! -e "$2/.installed" ] || exit 0
"$(dirname "$0")/create-venv.sh" "$1" "$2"
"$2/bin/python" -m pip install --quiet --disable-pip-version-check --prefer-binary "jupyterlab==4.7.0"
touch "$2/.installed"
