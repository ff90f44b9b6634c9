#!/usr/bin/env bash
# Builds and installs the generator with nothing in reach but a C compiler and CMake, and uses it.
# shellcheck source=tests/system/package/common.sh
source "$(dirname "$0")/common.sh"
needs c++

copy_sources
unset CC CMAKE_C_COMPILER_LAUNCHER
mkdir tools nothing
for tool in cmake make cc as ld ar ranlib uname; do
    ln -s "$(command -v $tool)" tools
done
# CMake looks for libraries, headers and packages in an empty folder, and for programs in `tools`.
options=(-DFRAGKIT_RUNTIME=OFF -DCMAKE_BUILD_TYPE=None -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF
    -DCMAKE_FIND_ROOT_PATH="$scratch/nothing"
    -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}"=ONLY"
    -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER)
quietly env PATH="$scratch/tools" cmake -S source -B build "${options[@]}"
quietly env PATH="$scratch/tools" cmake --build build
quietly cmake --install build --prefix prefix

# The compiler's own list shows what it took from the system: nothing of GL, EGL or libpng.
headers=$(find build -name '*.o.d' -exec cat {} +)
[[ $headers == *stdlib.h* && ! $headers =~ /(E?GL|GLES.?|GLFW|KHR|glad)/|png\.h ]] ||
    fail "the generator includes:" "$headers"
expect_output "$(printf '%s\n' base.h generate.h layout.h)" ls prefix/include/fragkit

build consumer by-cmake -DWAY=find_package -DCMAKE_PREFIX_PATH="$scratch/prefix"
expect_output "#version 100" by-cmake/generate
