#!/usr/bin/env bash
# Usage: scaled.sh SCALE COMMAND...
#
# Runs a suite at that scale, unless the caller of CTest has asked for another.
FRAGKIT_TEST_SCALE=${FRAGKIT_TEST_SCALE:-$1} exec "${@:2}"
