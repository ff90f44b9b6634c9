#!/usr/bin/env bash
# Builds and runs the manual's projects against an installation of the build folder, which is the
# second argument.
# shellcheck source=tests/system/package/common.sh
source "$(dirname "$0")/../package/common.sh"

needs_driver
needs pkg-config
quietly cmake --install "$2" --prefix "$scratch/prefix"
export CMAKE_PREFIX_PATH=$scratch/prefix
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/prefix" -name fragkit.pc)")
export PKG_CONFIG_PATH LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..
first_output=$'12 24 36\n18 30 42'

# project FOLDER CMAKE_LINE...
project() {
    mkdir "$1"
    printf '%s\n' "cmake_minimum_required(VERSION 3.21)" "project(app C)" "${@:2}" \
        >"$1/CMakeLists.txt"
}

cp "$root/samples/first_kernel.c" app.c
project found "add_executable(app ../app.c)" "$(<"$EXAMPLES/installing/find.cmake")"
build found found/build
expect_output "$first_output" found/build/app

read -ra link_options <<<"$LDFLAGS"
cc() {
    command "$CC" "$@" "${link_options[@]}"
}
# shellcheck source=/dev/null
source "$EXAMPLES/installing/compile.sh"
expect_output "$first_output" ./a.out

project embedding "$(<"$EXAMPLES/shader-embedding/embed.cmake")"
cp -r "$root/samples/embed/shaders" embedding
{
    grep '^#include' "$EXAMPLES/shader-embedding/use.inc"
    echo '#include <stdio.h>'
    echo 'int main(void) {'
    grep -v '^#include' "$EXAMPLES/shader-embedding/use.inc"
    printf '%s\n' 'printf("%.8s %s\n", vertex, scale->name); }'
} >embedding/main.c
build embedding embedding/build
expect_output "#version scale_f16" embedding/build/app
