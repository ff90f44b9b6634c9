#!/bin/sh
# Usage: run.sh DIR [-DOPTION=VALUE]...
# Builds the playground in DIR, checks its types, and drives it in headless Chromium. The
# screenshots go to DIR. Exits with 77 if a tool is missing.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../..
FRAGKIT_BUILD_DIR=$(realpath -m "${1:?usage: run.sh DIR [-DOPTION=VALUE]...}")
CHROMIUM=${CHROMIUM:-/usr/bin/chromium}
SITE=$FRAGKIT_BUILD_DIR/web
export FRAGKIT_BUILD_DIR CHROMIUM SITE
shift

skip() {
    echo "skipped: the playground's tests need $1"
    exit 77
}

command -v emcmake >/dev/null || skip "Emscripten (emscripten)"
[ -x "$CHROMIUM" ] || skip "Chromium (chromium, or set CHROMIUM)"
command -v npm >/dev/null || skip "npm"
node -e 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)' || skip "Node 18 or later"

(cd "$here" && npm install --no-package-lock --ignore-scripts --no-audit --no-fund --silent)
"$root/scripts/web" "$@"
"$root/samples/web/node_modules/.bin/tsc" --project "$root/samples/web"
exec node "$here/playground.js"
