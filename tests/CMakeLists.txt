find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
endif()
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka was not found: the tests are not built")
  add_test(NAME cmocka-is-missing COMMAND "${CMAKE_COMMAND}" -E false)
  return()
endif()

include("${PROJECT_SOURCE_DIR}/cmake/HostGl.cmake")
find_package(Threads REQUIRED)
pkg_check_modules(CJSON QUIET IMPORTED_TARGET GLOBAL libcjson)
find_program(XVFB_RUN xvfb-run)
# Debian's modules belong to Debian's Python, which need not be the first on PATH.
find_program(TEST_PYTHON python3 HINTS /usr/bin)

# Mesa reads these once for a process, so each other kind of device needs a run of its own.
set(es30 MESA_GLES_VERSION_OVERRIDE=3.0)
set(es2 MESA_GLES_VERSION_OVERRIDE=2.0)
set(bare_es2 ${es2} "MESA_EXTENSION_OVERRIDE=-GL_OES_texture_float -GL_OES_texture_half_float")
set(softpipe LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=softpipe)

set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/environment.cmake")

add_subdirectory(support)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt
     conformance/*/CMakeLists.txt system/*/CMakeLists.txt)
list(REMOVE_ITEM suites support/CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

# The suites that scripts/cross runs on other hosts. That of SPIR-V only drives tools.
add_custom_target(generator-suites)
foreach(folder glsl layout link codegen generate passes)
  get_directory_property(programs DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM programs test-lower-spirv)
  add_dependencies(generator-suites ${programs})
endforeach()
add_dependencies(generator-suites test-embed-templates test-embed-minify)
