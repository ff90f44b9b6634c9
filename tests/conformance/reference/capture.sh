#!/bin/sh
# Usage: capture.sh DIR [COMMAND [ARGUMENT]...]
# Records the kernels of ONNX Runtime Web in DIR, unless a finished capture is there, and then runs
# COMMAND with the folder as its last argument. FRAGKIT_CAPTURE_DIR overrides DIR.
# Exits with 77 if a tool or the test data is missing.
set -eu

tool=$(cd "$(dirname "$0")/capture" && pwd)
out=${FRAGKIT_CAPTURE_DIR:-${1:?usage: capture.sh DIR [COMMAND [ARGUMENT]...]}}
[ $# -eq 0 ] || shift

skip() {
    echo "skipped: recording the reference's kernels needs $1"
    exit 77
}

# Another python3 may come before Debian's, which is the one that sees Debian's packages.
find_python() {
    for python in python3 /usr/bin/python3; do
        if "$python" -c 'import numpy, onnx' 2>/dev/null; then
            return
        fi
    done
    skip "Python with numpy and onnx (python3-onnx)"
}

record() {
    command -v npm >/dev/null || skip "npm"
    node -e 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)' || skip "Node 18 or later"
    [ -x "${CHROMIUM:-/usr/bin/chromium}" ] || skip "Chromium (chromium, or set CHROMIUM)"
    data=${ONNX_TESTDATA:-/usr/share/libonnx-testdata/data}
    [ -d "$data/node" ] || skip "ONNX's tests (libonnx-testdata, or set ONNX_TESTDATA)"
    find_python

    (cd "$tool" && npm install --ignore-scripts --no-audit --no-fund)
    "$python" "$tool/make_models.py" "$out/models"
    node "$tool/capture.js" --out "$out" \
        "$data/node" "$data/pytorch-converted" "$data/pytorch-operator" "$out/models"
}

# The list of verified cases is the last file that a capture writes.
[ -f "$out/verified.txt" ] || record
[ $# -eq 0 ] || exec "$@" "$out"
