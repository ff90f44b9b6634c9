# Embeds the GLSL files of a folder as a table, in TABLE.c of the current build folder.
function(fragkit_glsl_table table folder)
  set(script "${PROJECT_SOURCE_DIR}/cmake/EmbedLibraries.cmake")
  file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.glsl")
  # The list is rewritten only when it changes, so that a file that is removed counts too.
  file(CONFIGURE OUTPUT ${table}.txt CONTENT "${files}")
  add_custom_command(
    OUTPUT ${table}.c
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}/${folder}" -DTABLE=${table}
            -DSTRIP=${EMSCRIPTEN} -DOUTPUT=${table}.c -P "${script}"
    DEPENDS ${files} "${script}" "${CMAKE_CURRENT_BINARY_DIR}/${table}.txt"
    VERBATIM)
endfunction()

# fragkit_use_platform(TARGET PART...)
# Compiles these parts of the platform layer into TARGET, as this system has them.
function(fragkit_use_platform target)
  foreach(part IN LISTS ARGN)
    if(WIN32)
      target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src/platform/windows/${part}.c")
    else()
      set(source "${PROJECT_SOURCE_DIR}/src/platform/posix/${part}.c")
      target_sources(${target} PRIVATE "${source}")
      # With 32-bit offsets, stat and readdir fail on a file whose size or number is larger.
      set_property(SOURCE "${source}" PROPERTY COMPILE_DEFINITIONS _XOPEN_SOURCE=700
                                               _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64)
    endif()
  endforeach()
endfunction()

# fragkit_publish(NAME ARCHIVE [TARGET...])
# Offers the static library ARCHIVE to users as fragkit::NAME. With BUILD_SHARED_LIBS they get
# ARCHIVE-shared instead, which is linked from the same objects and from those of each TARGET.
function(fragkit_publish name archive)
  set(library ${archive})
  if(BUILD_SHARED_LIBS)
    set(library ${archive}-shared)
    target_compile_definitions(${archive} PRIVATE $<$<BOOL:${WIN32}>:FK_EXPORTING_>)
    add_library(${library} SHARED)
    foreach(part ${archive} ${ARGN})
      target_sources(${library} PRIVATE $<TARGET_OBJECTS:${part}>)
      add_dependencies(${library} ${part})
    endforeach()
    target_include_directories(${library} INTERFACE "${public_headers}")
    target_link_libraries(${library} PRIVATE ${math_library} ${CMAKE_DL_LIBS})
    # A minor release may add fields to the descs, so it is part of the SONAME.
    set_target_properties(
      ${library} PROPERTIES OUTPUT_NAME ${archive} LINKER_LANGUAGE C VERSION ${PROJECT_VERSION}
                            SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  endif()
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
  # The project's own programs call internal functions, which only the archives offer.
  if(PROJECT_IS_TOP_LEVEL)
    set(library ${archive})
  endif()
  add_library(fragkit::${name} ALIAS ${library})
endfunction()

set(public_headers "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")

fragkit_glsl_table(fk_embedded_libraries glsl-lib)
fragkit_glsl_table(fk_embedded_shadertoy glsl-lib/shadertoy)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS base/*.c glsl/*.c layout/*.c link/*.c codegen/*.c
     passes/*.c generate/*.c)
add_library(fragkit-generator STATIC ${sources} platform/path.c fk_embedded_libraries.c
                                    fk_embedded_shadertoy.c)
fragkit_use_platform(fragkit-generator file path)
if(WIN32)
  fragkit_use_platform(fragkit-generator wide)
endif()
target_include_directories(fragkit-generator PUBLIC "${public_headers}" PRIVATE .)
target_link_libraries(fragkit-generator PUBLIC ${math_library})
fragkit_publish(generator fragkit-generator)
if(EMSCRIPTEN)
  # Nothing guards the end of a WebAssembly stack, and its default size may be as small as 64 KiB.
  set(FRAGKIT_WASM_STACK 5242880 CACHE STRING "Bytes of stack for programs that link fragkit")
  target_link_options(fragkit-generator INTERFACE -sTOTAL_STACK=${FRAGKIT_WASM_STACK})
endif()

if(FRAGKIT_RUNTIME)
  add_subdirectory(runtime)
  add_subdirectory(onnx)
endif()
if(FRAGKIT_COMMAND)
  # Inside another project, it is built only if something uses it.
  if(PROJECT_IS_TOP_LEVEL OR FRAGKIT_INSTALL)
    add_subdirectory(cli)
  else()
    add_subdirectory(cli EXCLUDE_FROM_ALL)
  endif()
  add_executable(fragkit::command ALIAS fragkit-command)
endif()
