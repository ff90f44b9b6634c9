#!/usr/bin/env bash
# Installs fragkit static and shared, deletes its source and build, moves the installations, and
# builds a user's programs against each, by find_package and by pkg-config.
# shellcheck source=tests/system/package/common.sh
source "$(dirname "$0")/common.sh"
needs c++ glad pkg-config
needs_driver

install_as() {
    build source build -DCMAKE_BUILD_TYPE=None -DCMAKE_INSTALL_LIBDIR=lib \
        -DFRAGKIT_DEVELOPMENT=OFF "${@:2}"
    quietly cmake --install build --prefix staging
    mv staging "$1"
}

check_headers_compile_alone() {
    local header compiler
    for header in "$root"/include/fragkit/*.h; do
        echo "#include <fragkit/${header##*/}>" >alone.c
        for compiler in "cc -std=c99" "cc -std=c11 -Wstrict-prototypes" "c++ -xc++ -std=c++11" \
            "c++ -xc++ -std=c++20"; do
            $compiler -fsyntax-only -pedantic-errors -Wall -Wextra -Wshadow -Wconversion -Wundef \
                -Werror -I "$1/include" alone.c
        done
    done
}

declared_functions() {
    cc -E -P "$1" | tr -d '\n' | grep -o 'visibility("default")))[^(]*' | grep -o '\w*$' | sort
}

defined_symbols() {
    nm --defined-only --extern-only --format=just-symbols "$@" | sort -u
}

check_symbols() {
    local headers=$shared/include/fragkit
    printf '#include "%s"\n' "$headers"/*.h >all.c
    expect "what libfragkit-onnx.so exports" "$(declared_functions all.c)" \
        "$(defined_symbols --dynamic "$shared/lib/libfragkit-onnx.so")"
    sed -i '/onnx\.h/d' all.c
    expect "what libfragkit.so exports" "$(declared_functions all.c)" \
        "$(defined_symbols --dynamic "$shared/lib/libfragkit.so")"
    expect "what libfragkit-generator.so exports" "$(declared_functions "$headers/generate.h")" \
        "$(defined_symbols --dynamic "$shared/lib/libfragkit-generator.so")"
    expect "the prefixes of the archives' symbols" fk_ \
        "$(defined_symbols "$static"/lib/*.a | cut -c 1-3 | uniq)"
}

check_command() {
    echo 'float process() { return 2.0 * A(); }' >twice.glsl
    expect_output "fragkit $version" "$1/bin/fragkit" --version
    expect_output $'out: float32 [2]\n[2, 4]' "$1/bin/fragkit" run twice.glsl --in 'A=[1,2]'
    expect_output $'out: float32 [2]\n[0, 2]' "$1/bin/fragkit" op Relu --in '[-1,2]'
    cmp "$root/man/fragkit.1" "$1/share/man/man1/fragkit.1"
}

check_find_package() {
    rm -rf by-cmake
    build consumer by-cmake -DWAY=find_package -DVERSION="${version%.*}" -DEMBED=ON \
        -DCMAKE_PREFIX_PATH="$1"
    run_consumer by-cmake
    expect_output "void main() {}" by-cmake/embedded
}

# check_pkg_config PREFIX [PKG_CONFIG_OPTION]
check_pkg_config() {
    local -x PKG_CONFIG_LIBDIR=$1/lib/pkgconfig LD_LIBRARY_PATH=$1/lib
    local runtime generator onnx
    expect_output "$version" pkg-config --modversion fragkit
    # Without -r, read undoes the escaping of spaces.
    # shellcheck disable=SC2162
    read -a runtime < <(pkg-config --cflags --libs "${@:2}" fragkit)
    # shellcheck disable=SC2162
    read -a generator < <(pkg-config --cflags --libs "${@:2}" fragkit-generator)
    # shellcheck disable=SC2162
    read -a onnx < <(pkg-config --cflags --libs "${@:2}" fragkit-onnx)
    mkdir -p by-hand
    cc -o by-hand/first-model consumer/first_model.c "${onnx[@]}"
    cc -o by-hand/first-kernel consumer/first_kernel.c "${runtime[@]}"
    cc -o by-hand/own-glad consumer/{own_glad,host_context}.c by-cmake/glad/src/gles2.c \
        -I by-cmake/glad/include "${runtime[@]}" -lEGL
    c++ -o by-hand/generate consumer/generate.cpp "${generator[@]}"
    run_consumer by-hand
}

# check_loading RUNTIME GENERATOR
check_loading() {
    local folder
    for folder in by-cmake by-hand; do
        expect_output "$1" loaded_libraries $folder/first-kernel
        expect_output "$2" loaded_libraries $folder/generate
    done
}

check_other_major_version_is_refused() {
    if cmake -S consumer -B by-cmake -DVERSION=$((${version%%.*} + 1)) >refusal 2>&1; then
        fail "find_package takes $version for the next major version"
    fi
    grep -q "version: $version" refusal || fail "$(<refusal)"
}

static="$scratch/static é" shared="$scratch/shared é"
copy_sources
install_as "$static"
install_as "$shared" -DBUILD_SHARED_LIBS=ON
rm -r source build

check_headers_compile_alone "$static"
check_symbols

check_command "$static"
check_find_package "$static"
check_pkg_config "$static"
check_pkg_config "$static" --static
check_loading "" ""

check_command "$shared"
check_find_package "$shared"
check_pkg_config "$shared"
check_loading "libfragkit.so.${version%.*}" "libfragkit-generator.so.${version%.*}"

check_other_major_version_is_refused
