#!/usr/bin/env bash
# The manual's examples for C++, FetchContent and Emscripten. The projects are only configured,
# which resolves their targets: package-subproject and web build fragkit in these ways.
# shellcheck source=tests/system/package/common.sh
source "$(dirname "$0")/../package/common.sh"

needs c++ emcc emcmake
unset CC LDFLAGS
cp "$root/samples/first_kernel.c" main.c
preamble=("cmake_minimum_required(VERSION 3.21)" "project(app C)")

cat >shape.cpp <<END
#include <fragkit/runtime.h>
int main() {
#include "installing/shape.inc"
return desc.shape.rank != 2 || desc.shape.dims[1] != 3; }
END
quietly c++ -std=c++11 -pedantic -Wall -Werror "-I$root/include" "-I$EXAMPLES" shape.cpp -o shape
./shape || fail "the shape is wrong in C++"

printf '%s\n' "${preamble[@]}" "add_executable(app main.c)" \
    "$(<"$EXAMPLES/installing/fetch.cmake")" >CMakeLists.txt
quietly cmake -S . -B fetched -DFRAGKIT_URL=unused -DFRAGKIT_COMMIT=unused \
    "-DFETCHCONTENT_SOURCE_DIR_FRAGKIT=$root"

ln -s "$root" fragkit
printf '%s\n' "${preamble[@]}" "$(<"$EXAMPLES/browser/app.cmake")" >CMakeLists.txt
quietly emcmake cmake -S . -B web

cat >context.c <<END
#include <emscripten/html5.h>
#include <fragkit/runtime.h>
fk_device *open_device(fk_error error) {
#include "browser/context.inc"
return device; }
END
quietly emcc -fsyntax-only -Wall -Werror "-I$root/include" "-I$EXAMPLES" context.c
