if(NOT CJSON_FOUND)
  fragkit_skipped_test(reference libcjson-dev extended)
  return()
endif()

# Reads a capture, for the benchmark too.
add_library(fragkit-capture STATIC capture.c)
target_include_directories(fragkit-capture PUBLIC . "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(fragkit-capture PUBLIC _DEFAULT_SOURCE)
target_link_libraries(fragkit-capture PUBLIC fragkit-files PRIVATE PkgConfig::CJSON)

add_executable(replay-reference main.c compare.c sizes.c validate.c workers.c)
target_link_libraries(replay-reference PRIVATE fragkit-capture fragkit::fragkit fragkit-glad)
target_compile_definitions(
  replay-reference
  PRIVATE GLSLANG_VALIDATOR="${GLSLANG_VALIDATOR}"
          APPENDIX_A_LIMITS="${PROJECT_BINARY_DIR}/tests/support/appendix-a.conf")

# Whichever test runs first makes the capture, and each uses every core.
function(reference_test name)
  add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/capture.sh"
                                "${PROJECT_BINARY_DIR}/capture" $<TARGET_FILE:replay-reference> ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS extended SKIP_RETURN_CODE 77 RUN_SERIAL ON
                                          TIMEOUT 1800 COST 1000)
endfunction()

reference_test(reference)
reference_test(reference-minified-elsewhere --minify --other-targets)
reference_test(reference-minified-size --minify --size 40)
reference_test(reference-strict-es100 --validate)
reference_test(reference-minified-strict-es100 --minify --validate)
reference_test(reference-valid-elsewhere --validate --other-targets)

# Every kernel exists for WebGL 1 too, so none needs what a target lacks.
set_tests_properties(
  reference-minified-elsewhere reference-strict-es100 reference-minified-strict-es100
  reference-valid-elsewhere PROPERTIES FAIL_REGULAR_EXPRESSION "[0-9]+ refused")
