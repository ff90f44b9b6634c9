# The workloads need only the library. tests/system/bench tests them.
add_library(fragkit-workloads STATIC workloads.c nodes.c expected.c measure.c timing.c)
target_include_directories(fragkit-workloads PUBLIC . "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(fragkit-workloads PUBLIC _POSIX_C_SOURCE=200809L)
target_link_libraries(fragkit-workloads PUBLIC fragkit::fragkit m)

add_executable(fragkit-bench main.c checks.c network.c programs.c report.c contests/subjects.c
                             contests/reference.c)
target_link_libraries(fragkit-bench PRIVATE fragkit-workloads fragkit::onnx fragkit-files)

add_executable(time-model models/time_model.c models/runner_current.c)
target_link_libraries(time-model PRIVATE fragkit-workloads fragkit::onnx fragkit-files)

# The contests' GLSL is built in, so that the program can be carried to another machine.
function(bench_embed table folder)
  set(script "${PROJECT_SOURCE_DIR}/cmake/EmbedLibraries.cmake")
  file(GLOB files CONFIGURE_DEPENDS "${folder}/*.glsl")
  add_custom_command(OUTPUT ${table}.c
                     COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${folder}" -DOUTPUT=${table}.c
                             -DTABLE=${table} -P "${script}"
                     DEPENDS ${files} "${script}" VERBATIM)
  target_sources(fragkit-bench PRIVATE ${table}.c)
endfunction()

bench_embed(bench_shaders "${CMAKE_CURRENT_SOURCE_DIR}/shaders")
bench_embed(fluid_kernels "${PROJECT_SOURCE_DIR}/samples/fluid")

# Adds NAME.c, if the library that it needs is there.
function(bench_part name library)
  if(TARGET ${library})
    string(TOUPPER "WITH_${name}" macro)
    target_sources(fragkit-bench PRIVATE ${name}.c)
    target_compile_definitions(fragkit-bench PRIVATE ${macro})
    target_link_libraries(fragkit-bench PRIVATE ${library})
  else()
    message(STATUS "fragkit-bench is built without its part '${name}', which needs ${library}")
  endif()
endfunction()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(GLES QUIET IMPORTED_TARGET egl glesv2)
endif()

add_subdirectory(python)

bench_part(overhead PkgConfig::GLES)
bench_part(transfers PkgConfig::GLES)
bench_part(generation fragkit-capture)

if(GLES_FOUND)
  target_sources(fragkit-bench PRIVATE context.c contests/contest.c contests/by_fragkit.c
                                       contests/by_hand.c)
  target_compile_definitions(fragkit-bench PRIVATE WITH_CONTESTS)

  # Replays the peers' draws without a browser.
  add_executable(replay-peer peers/replay.c peers/seeded.c context.c)
  target_link_libraries(replay-peer PRIVATE PkgConfig::GLES m)
  add_test(NAME bench-overhead COMMAND fragkit-bench --budget 1 --only overhead)
  add_test(NAME bench-transfers COMMAND fragkit-bench --budget 1 --only transfers)
endif()
