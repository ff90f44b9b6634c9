# A user's project, which takes fragkit in the way that WAY names. The tests copy it out of the
# checkout, and add first_kernel.c, first_model.c and host_context.c from the samples.
cmake_minimum_required(VERSION 3.21)
project(consumer C CXX)

if(WAY STREQUAL find_package)
  find_package(fragkit ${VERSION} REQUIRED)
elseif(WAY STREQUAL FetchContent)
  include(FetchContent)
  FetchContent_Declare(fragkit GIT_REPOSITORY "${URL}" GIT_TAG main)
  FetchContent_MakeAvailable(fragkit)
else()
  add_subdirectory("${FOLDER}-src" "${FOLDER}-build")
endif()

add_executable(generate generate.cpp)
target_link_libraries(generate PRIVATE fragkit::generator)

if(TARGET fragkit::fragkit)
  add_executable(first-kernel first_kernel.c)
  target_link_libraries(first-kernel PRIVATE fragkit::fragkit)
  add_executable(first-model first_model.c)
  target_link_libraries(first-model PRIVATE fragkit::onnx)

  add_custom_command(OUTPUT glad/src/gles2.c
                     COMMAND glad --quiet --reproducible --out-path glad --api gles2=2.0
                             --extensions= c --mx)
  add_executable(own-glad own_glad.c host_context.c glad/src/gles2.c)
  target_include_directories(own-glad PRIVATE "${PROJECT_BINARY_DIR}/glad/include")
  target_link_libraries(own-glad PRIVATE fragkit::fragkit EGL)
endif()

if(EMBED)
  add_executable(embedded embedded.c)
  fragkit_embed(embedded shaders)
endif()
