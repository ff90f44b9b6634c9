#!/usr/bin/env bash
# Runs a script with the Python that has ONNX Runtime, or skips.
python=$(dirname "$0")/../../../build-onnx/oracle/bin/python
if [[ ! -x $python ]]; then
    echo "skipped: needs ONNX Runtime, which scripts/onnx-data installs"
    exit 77
fi
exec "$python" -B "$@"
