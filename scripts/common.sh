# What the scripts share: where things are, installing packages, and building. Source it.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${FRAGKIT_BUILD_DIR:-$root/build}")
jobs=$(nproc)
# What a script runs stays out of the user's program cache.
export FRAGKIT_CACHE=${FRAGKIT_CACHE:-off}

# Debian 12 names. PACKAGE:PROGRAM is satisfied by that program on PATH, wherever it came from.
build_packages=(gcc:cc libc6-dev make:make cmake:cmake python3-glad libpng-dev libjpeg-dev
    libegl1 libegl-mesa0 libgl1-mesa-dri)
# shellcheck disable=SC2034
test_packages=("${build_packages[@]}" pkgconf:pkg-config libcmocka-dev libcjson-dev libegl-dev
    libgles-dev libglfw3-dev glslang-tools spirv-tools spirv-cross
    python3-numpy python3-pil groff-base:groff)
node_packages=(nodejs:node npm:npm)
# shellcheck disable=SC2034
extended_packages=("${node_packages[@]}" chromium:chromium xvfb xauth libonnx-testdata
    python3-onnx python3-pip python-matplotlib-data g++:c++ git:git emscripten:emcmake clang:clang
    lld:ld.lld)
# shellcheck disable=SC2034
lint_packages=(clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck python3-flake8
    python3-mypy python3-numpy)

say() {
    printf '\n== %s\n' "$*" >&2
}

die() {
    printf '%s: %s\n' "$0" "$*" >&2
    exit 1
}

# Prints the comment at the top of the running script.
usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
}

has_program() {
    command -v "$1" >/dev/null
}

is_installed() {
    if [[ $1 == *:* ]]; then
        has_program "${1#*:}"
    else
        dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed \
            >/dev/null
    fi
}

# Installs those of the packages that are missing.
install_packages() {
    if ! has_program apt-get; then
        say "This system has no apt-get, so nothing is installed. On Debian this needs: ${*%%:*}"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("${package%%:*}")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        has_program sudo || die "there is no sudo; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "Installing${as_root[*]:+ through sudo}: ${missing[*]}"
    "${as_root[@]}" apt-get -qq update || say "Going on with the package lists as they are"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# build_target TARGET [CMAKE_OPTION...]
# Scripts that run at the same time take turns in a build folder.
build_target() {
    say "Building in $build"
    mkdir -p "$build"
    {
        if has_program flock; then flock 9; fi
        cmake -S "$root" -B "$build" --log-level=WARNING "${@:2}" &&
            cmake --build "$build" --parallel "$jobs" --target "$1"
    } 9>"$build/scripts.lock"
}
