#!/bin/sh
# Usage: run.sh DIR [-DOPTION=VALUE]...
# Builds the checks of the C API with Emscripten in DIR, and runs them in headless Chromium.
# Exits with 77 if a tool is missing.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
FRAGKIT_BUILD_DIR=$(realpath -m "${1:?usage: run.sh DIR [-DOPTION=VALUE]...}")
CHROMIUM=${CHROMIUM:-/usr/bin/chromium}
export FRAGKIT_BUILD_DIR CHROMIUM
shift

skip() {
    echo "skipped: running in a browser needs $1"
    exit 77
}

command -v emcmake >/dev/null || skip "Emscripten (emscripten)"
[ -x "$CHROMIUM" ] || skip "Chromium (chromium, or set CHROMIUM)"
command -v npm >/dev/null || skip "npm"
node -e 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)' || skip "Node 18 or later"

(cd "$here" && npm install --ignore-scripts --no-audit --no-fund --silent)
"$here/../../../scripts/web" -DFRAGKIT_WEB_CHECKS=ON "$@"
exec node "$here/browser.js"
