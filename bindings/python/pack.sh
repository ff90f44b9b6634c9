#!/usr/bin/env bash
# Usage: bindings/python/pack.sh FOLDER
#
# Installs the Debian packages that are missing, and leaves the wheel in FOLDER.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/../../scripts/common.sh"

(($# == 1)) || { usage >&2 && exit 2; }
install_packages gcc:cc libc6-dev make:make cmake:cmake python3-glad python3-pip:pip3
say "Building the wheel"
# From a folder with a name such as fragkit-1.0, pip would take the wheel that it built last time.
pip3 wheel --no-cache-dir --no-deps --no-index --wheel-dir "$1" "$root"
