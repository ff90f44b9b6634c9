#!/usr/bin/env bash
# Builds fragkit inside a user's project, by FetchContent from a local git URL and then by
# add_subdirectory, and checks that it leaves that project as it was.
# shellcheck source=tests/system/package/common.sh
source "$(dirname "$0")/common.sh"
needs c++ git glad
needs_driver

check_host_is_untouched() {
    expect "the flags of the host's program" "C_DEFINES = "$'\n'"C_FLAGS = " \
        "$(grep -E '^C_(DEFINES|FLAGS)' build/CMakeFiles/first-kernel.dir/flags.make)"
    expect "the host's build type" "CMAKE_BUILD_TYPE:STRING=" \
        "$(grep -E '^(CMAKE_BUILD_TYPE|BUILD_SHARED_LIBS|BUILD_TESTING):' build/CMakeCache.txt)"
    expect "the options that the host sees" "$(printf 'FRAGKIT_%s\n' COMMAND GLFW INSTALL RUNTIME)" \
        "$(cmake -N -L build | sed -n '/^FETCHCONTENT_/d; s/:BOOL=.*//p')"
    expect "the targets that are not named after fragkit" "" \
        "$(find build/_deps/fragkit-build -name '*.dir' ! -name 'fragkit*')"
    expect "what is made unasked" "" \
        "$(find build -type f \( -name fragkit -o -name compile_commands.json \))"
    quietly cmake --install build --prefix prefix
    [[ ! -e prefix ]] || fail "the host's installation holds:" "$(find prefix)"
}

copy_sources
(
    # The user's own settings, and those of a hook that runs the tests, stay out of it.
    unset "${!GIT_@}"
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
    git -C source init --quiet --initial-branch main
    git -C source add .
    git -C source -c user.name=test -c user.email= commit --quiet --message Release
    build consumer build -DWAY=FetchContent -DURL="file://$scratch/source"
)
run_consumer build
check_host_is_untouched

# In the folders that FetchContent used, so that the library is not compiled again.
build consumer build -DWAY=add_subdirectory -DFOLDER="$scratch/build/_deps/fragkit" \
    -DBUILD_SHARED_LIBS=ON -DEMBED=ON
run_consumer build
expect_output "void main() {}" build/embedded
expect_output "libfragkit.so.${version%.*}" loaded_libraries build/first-kernel
