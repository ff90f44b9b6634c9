# 32-bit Arm Linux, with Clang. Give the target's files in CMAKE_SYSROOT.
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER_TARGET arm-linux-gnueabihf)
include("${CMAKE_CURRENT_LIST_DIR}/clang-linux.cmake")
