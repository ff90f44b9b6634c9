#!/usr/bin/env bash
# Usage: bindings/js/pack.sh FOLDER
#
# Builds the npm package as scripts/web does, and leaves its tarball in FOLDER.
set -euo pipefail
root=$(cd "$(dirname "$(realpath "$0")")/../.." && pwd)
folder=$(realpath -m "${1:?usage: pack.sh FOLDER}")
export FRAGKIT_BUILD_DIR=${FRAGKIT_WEB_BUILD_DIR:-$root/build-web}

"$root/scripts/web" --package-only
mkdir -p "$folder"
npm pack --silent --pack-destination "$folder" "$(realpath "$FRAGKIT_BUILD_DIR/package")"
