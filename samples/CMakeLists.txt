function(fragkit_sample name)
  cmake_parse_arguments(PARSE_ARGV 1 sample "" "" "LINK")
  add_executable(sample-${name} ${sample_UNPARSED_ARGUMENTS})
  target_link_libraries(sample-${name} PRIVATE ${sample_LINK})
endfunction()

fragkit_sample(first-kernel first_kernel.c LINK fragkit::fragkit)
fragkit_sample(graph graph.c LINK fragkit::fragkit)
fragkit_sample(custom-routines custom_routines.c LINK fragkit::fragkit)
fragkit_sample(fluid fluid/main.c LINK fragkit::fragkit fragkit-files)
target_compile_definitions(sample-fluid PRIVATE KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/fluid")
fragkit_sample(first-model first_model.c LINK fragkit::onnx)
fragkit_sample(faces faces/main.c LINK fragkit::onnx fragkit-files)
target_compile_definitions(sample-faces PRIVATE KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/faces")

add_library(sample-camera-pipeline STATIC camera/pipeline.c)
target_include_directories(sample-camera-pipeline PUBLIC .)
target_link_libraries(sample-camera-pipeline PUBLIC fragkit::fragkit)

# The other samples make GL calls of their own.
include("${PROJECT_SOURCE_DIR}/cmake/HostGl.cmake")
if(HOST_GL_FOUND)
  fragkit_sample(generator-only generator_only.c host_context.c
                 LINK fragkit::generator fragkit-files PkgConfig::HOST_GL)
  fragkit_sample(camera camera/main.c host_context.c
                 LINK sample-camera-pipeline fragkit-files PkgConfig::HOST_GL)
endif()
if(HOST_GL_FOUND AND HOST_GLFW_FOUND)
  fragkit_sample(reaction-window reaction_window.c
                 LINK fragkit::fragkit fragkit-files PkgConfig::HOST_GL PkgConfig::HOST_GLFW)
  target_compile_definitions(sample-reaction-window
                             PRIVATE KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
endif()

# A sample that needs more than a line has a CMakeLists.txt of its own.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
