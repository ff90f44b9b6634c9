#!/bin/sh
# Usage: run.sh package|models DIR [-DOPTION=VALUE]...
# Builds the npm package in DIR, installs its tarball outside the checkout, and runs a suite there in
# Node and in headless Chromium. Exits with 77 if a tool or a model is missing.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../..
suite=${1:?usage: run.sh package|models DIR [-DOPTION=VALUE]...}
build=$(realpath -m "$2")
shift 2
CHROMIUM=${CHROMIUM:-/usr/bin/chromium}
SITE=$(mktemp -d)
export CHROMIUM SITE
trap 'rm -rf "$SITE"' EXIT

skip() {
    echo "skipped: the npm package's tests need $1"
    exit 77
}

command -v emcmake >/dev/null || skip "Emscripten (emscripten)"
[ -x "$CHROMIUM" ] || skip "Chromium (chromium, or set CHROMIUM)"
command -v npm >/dev/null || skip "npm"
node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' || skip "Node 20 or later, for Vite"

if [ "$suite" = models ]; then
    PYTHONPATH=$root/tests/conformance/onnx "$root/tests/conformance/onnx/with_oracle.sh" \
        "$here/expected.py" "$SITE"
else
    /usr/bin/python3 -c 'import onnx' 2>/dev/null || skip "ONNX's module (python3-onnx)"
    /usr/bin/python3 -B "$here/branches.py" "$SITE/branches.onnx"
    cp "$root/samples/models/hues.onnx" "$SITE"
fi

(cd "$here" && npm install --ignore-scripts --no-audit --no-fund --silent)
FRAGKIT_BUILD_DIR=$build "$root/scripts/web" --package-only "$@"
FRAGKIT_WEB_BUILD_DIR=$build "$root/bindings/js/pack.sh" "$SITE"
cp -R "$here/page" "$here/app/." "$SITE"
(cd "$SITE" && npm install --offline --no-audit --no-fund --silent ./fragkit-*.tgz)
node "$here/$suite.js"
