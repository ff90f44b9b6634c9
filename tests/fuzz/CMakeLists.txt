# With FRAGKIT_FUZZ, which scripts/fuzz sets, the target is linked with libFuzzer. Without, it runs
# once over the seeds, which keeps it building and the seeds valid.
if(FRAGKIT_FUZZ)
  target_compile_options(fragkit-generator PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(fuzz-generate target.c mutate.c)
  target_link_libraries(fuzz-generate PRIVATE fragkit::generator)
  target_link_options(fuzz-generate PRIVATE -fsanitize=fuzzer)
else()
  fragkit_test(fuzz-seeds target.c seeds.c)
  target_compile_definitions(test-fuzz-seeds PRIVATE SEED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
endif()
