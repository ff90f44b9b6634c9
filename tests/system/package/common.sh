# What the tests of the package share. Source it. Each test is given the fragkit command of the
# checkout's build, and runs in a scratch folder outside the checkout.
# shellcheck shell=bash
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
built_command=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

export LC_ALL=C
# The builds are CMake's plainest: Makefiles, and no optimisation, which takes most of the time.
unset CMAKE_GENERATOR CMAKE_BUILD_TYPE CMAKE_EXPORT_COMPILE_COMMANDS CFLAGS CXXFLAGS

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

needs() {
    local program
    for program in "$@"; do
        command -v "$program" >/dev/null || skip "needs $program"
    done
}

needs_driver() {
    "$built_command" info >/dev/null || skip "needs a GL driver"
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 || fail "$(<"$scratch/log")" "failed: $*"
}

# expect WHAT EXPECTED ACTUAL
expect() {
    diff --label expected --label actual -u <(echo "$2") <(echo "$3") >&2 || fail "wrong: $1"
}

# expect_output EXPECTED COMMAND...
expect_output() {
    local actual
    actual=$("${@:2}")
    expect "the output of ${*:2}" "$1" "$actual"
}

# build SOURCE_FOLDER BUILD_FOLDER [CMAKE_OPTION]...
build() {
    quietly cmake -S "$1" -B "$2" -Werror=dev "${@:3}"
    quietly cmake --build "$2"
}

# Makes the folders `source`, with what fragkit is built from, and `consumer`, a user's project.
copy_sources() {
    mkdir source
    cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,glsl-lib,include,man,src} source
    cp -r "$root/tests/system/package/consumer" .
    cp "$root"/samples/{first_kernel.c,first_model.c,models/hues.onnx,host_context.c,host_context.h} consumer
}

# Runs the consumer's programs that are in a folder.
run_consumer() {
    expect_output "12 24 36"$'\n'"18 30 42" "$1/first-kernel"
    expect_output "red: 0.80" "$1/first-model" <consumer/hues.onnx
    expect_output "1 4 9" "$1/own-glad"
    expect_output "#version 100" "$1/generate"
}

# The libraries of fragkit that a program loads.
loaded_libraries() {
    readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(libfragkit.*\)\]/\1/p'
}

# shellcheck disable=SC2034
version=$(sed -n 's/^#define FK_VERSION "\(.*\)"/\1/p' "$root/include/fragkit/base.h")
