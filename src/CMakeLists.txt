file(GLOB libraries CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/glsl-lib/*.glsl")
add_custom_command(
  OUTPUT embedded.c
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}/glsl-lib" -DOUTPUT=embedded.c
          -P "${PROJECT_SOURCE_DIR}/cmake/EmbedLibraries.cmake"
  DEPENDS ${libraries} "${PROJECT_SOURCE_DIR}/cmake/EmbedLibraries.cmake"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS base/*.c glsl/*.c layout/*.c link/*.c passes/*.c generate/*.c)
add_library(fragkit-generator STATIC ${sources} embedded.c)
add_library(fragkit::generator ALIAS fragkit-generator)
target_include_directories(fragkit-generator PUBLIC "${PROJECT_SOURCE_DIR}/include" PRIVATE .)
if(UNIX)
  target_link_libraries(fragkit-generator PUBLIC m)
endif()

if(FRAGKIT_RUNTIME)
  add_subdirectory(gl)
  add_subdirectory(cli)
endif()
