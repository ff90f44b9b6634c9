# Embeds the GLSL files of a folder as a table, in TABLE.c of the current build folder.
function(fragkit_glsl_table table folder)
  set(script "${PROJECT_SOURCE_DIR}/cmake/EmbedLibraries.cmake")
  file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.glsl")
  # The list is rewritten only when it changes, so that a file that is removed counts too.
  file(CONFIGURE OUTPUT ${table}.txt CONTENT "${files}")
  add_custom_command(
    OUTPUT ${table}.c
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}/${folder}" -DTABLE=${table}
            -DOUTPUT=${table}.c -P "${script}"
    DEPENDS ${files} "${script}" "${CMAKE_CURRENT_BINARY_DIR}/${table}.txt"
    VERBATIM)
endfunction()

fragkit_glsl_table(fk_embedded_libraries glsl-lib)
file(GLOB sources CONFIGURE_DEPENDS base/*.c glsl/*.c layout/*.c link/*.c passes/*.c generate/*.c)
add_library(fragkit-generator STATIC ${sources} fk_embedded_libraries.c)
add_library(fragkit::generator ALIAS fragkit-generator)
target_include_directories(fragkit-generator PUBLIC "${PROJECT_SOURCE_DIR}/include" PRIVATE .)
if(UNIX)
  target_link_libraries(fragkit-generator PUBLIC m)
endif()

if(FRAGKIT_RUNTIME)
  add_subdirectory(gl)
  add_subdirectory(cli)
  add_executable(fragkit::command ALIAS fragkit-command)
endif()
