#!/bin/sh
# Usage: output-to.sh FILE COMMAND...
file=$1
shift
exec "$@" >"$file"
