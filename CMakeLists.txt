cmake_minimum_required(VERSION 3.21)
project(fragkit VERSION 0.1.0 DESCRIPTION "GPU compute in fragment shaders" LANGUAGES C)

include(CMakeDependentOption)

# Inside another project, the command is no reason to need libpng.
if(PROJECT_IS_TOP_LEVEL)
  set(offer_command ON)
else()
  find_package(PNG QUIET)
  set(offer_command ${PNG_FOUND})
endif()

option(FRAGKIT_RUNTIME "Build the runtime and graphs, besides the generator; needs glad" ON)
cmake_dependent_option(FRAGKIT_COMMAND "Build the command; needs libpng" "${offer_command}"
                       FRAGKIT_RUNTIME OFF)
option(FRAGKIT_INSTALL "Add the rules to install fragkit" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build shared libraries" OFF)
  option(FRAGKIT_DEVELOPMENT "Build the tests, samples and benchmark" ON)
  option(FRAGKIT_WERROR "Treat warnings as errors" OFF)
  option(FRAGKIT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
  option(FRAGKIT_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
  option(FRAGKIT_FUZZ "Build the libFuzzer targets instead of the tests; needs Clang" OFF)

  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla
                      $<$<BOOL:${FRAGKIT_WERROR}>:-Werror>)
endif()
if(FRAGKIT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=address,undefined)
endif()
if(FRAGKIT_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread -g)
  add_link_options(-fsanitize=thread)
endif()

set(math_library "")
if(UNIX)
  set(math_library m)
endif()

add_subdirectory(src)
include(cmake/FragkitEmbed.cmake)
if(FRAGKIT_INSTALL)
  include(cmake/Install.cmake)
endif()

if(FRAGKIT_FUZZ)
  add_subdirectory(tests/fuzz)
elseif(FRAGKIT_DEVELOPMENT AND FRAGKIT_COMMAND)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(samples)
  add_subdirectory(bench)
endif()
