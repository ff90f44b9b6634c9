if(WIN32)
  add_library(driverless-egl SHARED driverless_egl.c)
  return()
endif()
# No test of this build: scripts/cross has it drive the command of another.
fragkit_test_program(test-platform-windows windows.c LIBRARIES fragkit-test-shell)

find_library(REAL_EGL libEGL.so.1)
find_library(REAL_GLES libGLESv2.so.2)
find_library(REAL_GBM libgbm.so.1)
if(NOT (HOST_GL_FOUND AND HOST_GLFW_FOUND AND FRAGKIT_GLFW AND REAL_GBM))
  fragkit_skipped_test(platform-contexts "libegl-dev, libgles-dev, libglfw3-dev and libgbm1")
  return()
endif()

add_library(stand-in MODULE stand_in.c)
target_include_directories(stand-in PRIVATE ..)
target_compile_definitions(stand-in PRIVATE REAL_EGL="${REAL_EGL}")
target_link_libraries(stand-in PRIVATE ${CMAKE_DL_LIBS})
file(CONFIGURE OUTPUT nothing.c CONTENT "int nothing;\n")
add_library(nothing MODULE "${CMAKE_CURRENT_BINARY_DIR}/nothing.c")
set_target_properties(stand-in nothing PROPERTIES C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

fragkit_test_program(test-platform-contexts contexts.c
                     LIBRARIES fragkit-test-handles ${CMAKE_DL_LIBS})
target_compile_definitions(test-platform-contexts PRIVATE REAL_GBM="${REAL_GBM}")
target_link_options(test-platform-contexts PRIVATE -Wl,--wrap=open64)
add_dependencies(test-platform-contexts stand-in nothing)

# The names of EGL, GLES and GLFW.
set(linux libEGL.so.1 libGLESv2.so.2 libglfw.so.3)
set(android libEGL.so libGLESv2.so libglfw.so)
set(macos libEGL.dylib libGLESv2.dylib libglfw.3.dylib)
set(libraries ../libstand-in.so "${REAL_GLES}" ../libstand-in.so)
foreach(system linux android macos)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${system}")
  file(MAKE_DIRECTORY "${folder}")
  foreach(name IN LISTS linux android macos)
    file(CREATE_LINK ../libnothing.so "${folder}/${name}" SYMBOLIC)
  endforeach()
  foreach(name library IN ZIP_LISTS ${system} libraries)
    file(CREATE_LINK "${library}" "${folder}/${name}" SYMBOLIC)
  endforeach()
  file(CREATE_LINK ../libstand-in.so "${folder}/libgbm.so.1" SYMBOLIC)
  fragkit_test_variant(platform-contexts-${system} platform-contexts
                       ENVIRONMENT "LD_LIBRARY_PATH=${folder}")
endforeach()
