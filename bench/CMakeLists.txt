find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(GLES QUIET IMPORTED_TARGET egl glesv2)
endif()
if(NOT GLES_FOUND OR NOT TARGET fragkit-capture)
  message(STATUS "The benchmark needs the tests, cJSON, and the EGL and GLES headers: it is not built")
  return()
endif()

add_executable(fragkit-bench main.c expected.c generation.c measure.c nodes.c overhead.c timing.c
                             workloads.c)
target_link_libraries(fragkit-bench PRIVATE fragkit-capture fragkit::fragkit PkgConfig::GLES)

# Replays the peers' draws without a browser.
add_executable(replay-peer peers/replay.c)
target_link_libraries(replay-peer PRIVATE PkgConfig::GLES m)

# The benchmark checks its own results, so a short run is a test.
add_test(NAME benchmark-runs COMMAND fragkit-bench --budget 1 --only add,chain,overhead)
