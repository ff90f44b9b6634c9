# 64-bit Arm Linux, with Clang. Give the target's files in CMAKE_SYSROOT.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
include("${CMAKE_CURRENT_LIST_DIR}/clang-linux.cmake")
