fragkit_test_program(write-layers layers.c LIBRARIES fragkit::fragkit)
target_include_directories(write-layers PRIVATE "${PROJECT_SOURCE_DIR}/src")
