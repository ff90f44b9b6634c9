cmake_minimum_required(VERSION 3.21)
project(fragkit VERSION 0.1.0 LANGUAGES C)

option(FRAGKIT_RUNTIME "Build the runtime and the command, besides the generator" ON)
option(FRAGKIT_DEVELOPMENT "Build the tests, samples and benchmark" ${PROJECT_IS_TOP_LEVEL})
option(FRAGKIT_WERROR "Treat warnings as errors" OFF)
option(FRAGKIT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FRAGKIT_FUZZ "Build the libFuzzer target instead of the tests; needs Clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla
                      $<$<BOOL:${FRAGKIT_WERROR}>:-Werror>)
endif()
if(FRAGKIT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(src)

if(FRAGKIT_FUZZ)
  add_subdirectory(tests/fuzz)
elseif(FRAGKIT_DEVELOPMENT AND FRAGKIT_RUNTIME)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(samples)
  add_subdirectory(bench)
endif()
