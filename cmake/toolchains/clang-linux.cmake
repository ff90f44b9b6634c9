# What the toolchains for Linux share.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER clang)
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -fuse-ld=lld)
endforeach()
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${CMAKE_SYSROOT}")
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_SYSROOT}/usr/lib/${CMAKE_C_COMPILER_TARGET}/pkgconfig")
include("${CMAKE_CURRENT_LIST_DIR}/search.cmake")
