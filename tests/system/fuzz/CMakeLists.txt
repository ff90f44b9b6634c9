# With FRAGKIT_FUZZ, which scripts/fuzz sets, the targets are linked with libFuzzer. Without, each
# runs once over its seeds, which keeps it building.
function(fragkit_fuzz_target name library)
  add_executable(fuzz-${name} ${name}.c ${ARGN})
  target_include_directories(fuzz-${name} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(fuzz-${name} PRIVATE ${library})
  if(FRAGKIT_FUZZ)
    target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz-${name} PRIVATE replay.c)
    target_link_libraries(fuzz-${name} PRIVATE fragkit-files)
    set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                  "${PROJECT_BINARY_DIR}/tests/bin")
    file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
    add_test(NAME fuzz-seeds-${name} COMMAND fuzz-${name} ${seeds})
  endif()
endfunction()

fragkit_fuzz_target(npy fragkit-files)
fragkit_fuzz_target(template fragkit-embed)
fragkit_fuzz_target(onnx fragkit-onnx)
if(FRAGKIT_FUZZ)
  target_compile_options(fragkit PRIVATE -fsanitize=fuzzer-no-link)
  fragkit_fuzz_target(generate fragkit-generator mutate.c)
else()
  # The generator's seeds must also be valid.
  fragkit_test(fuzz-seeds-generate generate.c seeds.c)
  target_compile_definitions(test-fuzz-seeds-generate
                             PRIVATE SEED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/seeds/generate")
endif()
