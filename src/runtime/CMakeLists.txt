include("${PROJECT_SOURCE_DIR}/cmake/Glad.cmake")

# Nothing below the graphs refers to them, so a program without one links none of them.
fragkit_glsl_table(fk_embedded_ops glsl-lib/ops)
fragkit_glsl_table(fk_embedded_phases glsl-lib/phases)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ../cache/*.c ../gl/*.c ../dispatch/*.c ../exec/*.c *.c
     ../graph/*.c ../ops/*.c)
if(EMSCRIPTEN)
  list(FILTER sources EXCLUDE REGEX "/gl/context/(context|context_egl|context_glfw|current)\\.c$")
else()
  list(FILTER sources EXCLUDE REGEX "_webgl\\.c$")
endif()
add_library(fragkit STATIC ${sources} fk_embedded_ops.c fk_embedded_phases.c
                           $<TARGET_OBJECTS:fragkit-glad>)
fragkit_use_platform(fragkit clock environment folder output)
target_include_directories(fragkit PRIVATE ..)
target_link_libraries(fragkit PUBLIC fragkit-generator
                      PRIVATE $<BUILD_INTERFACE:fragkit-glad> ${CMAKE_DL_LIBS})
fragkit_publish(fragkit fragkit fragkit-glad fragkit-generator)

if(EMSCRIPTEN)
  target_link_options(fragkit INTERFACE -sMAX_WEBGL_VERSION=2)
  return()
endif()

fragkit_use_platform(fragkit drivers)
if(WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  message(FATAL_ERROR "The runtime does not serve 32-bit Windows, where EGL has a calling convention "
                      "of its own. -DFRAGKIT_RUNTIME=OFF builds the generator alone.")
endif()

# GLFW is loaded at run time, when a device asks for it, so only its header is needed here.
option(FRAGKIT_GLFW "Offer devices in a hidden GLFW window, if GLFW's header is found" ON)
find_path(FRAGKIT_GLFW_INCLUDE_DIR GLFW/glfw3.h)
if(FRAGKIT_GLFW AND FRAGKIT_GLFW_INCLUDE_DIR)
  target_include_directories(fragkit SYSTEM PRIVATE "${FRAGKIT_GLFW_INCLUDE_DIR}")
  target_compile_definitions(fragkit PRIVATE FRAGKIT_GLFW)
endif()
