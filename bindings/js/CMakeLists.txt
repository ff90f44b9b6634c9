if(NOT EMSCRIPTEN)
  return()
endif()

add_library(fragkit-page OBJECT wasm/page.c wasm/driver_webgl.c wasm/system.c)
set_property(SOURCE wasm/system.c PROPERTY COMPILE_OPTIONS -mbulk-memory)
target_include_directories(fragkit-page PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(fragkit-page PRIVATE fragkit-bridge fragkit-glad)

# Both modules export what they have of the bridge.
set(headers "${PROJECT_SOURCE_DIR}/bindings/bridge/bridge.h" wasm/page.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(exports "")
foreach(header IN LISTS headers)
  file(STRINGS "${header}" declarations REGEX "^FK_(API|OPERATION)")
  foreach(declaration IN LISTS declarations)
    string(REPLACE "FK_OPERATION(" " fk_bridge_" declaration "${declaration}")
    if(declaration MATCHES "[ *](fk_[a-z_]+)[()]")
      list(APPEND exports "--export-if-defined=${CMAKE_MATCH_1}")
    endif()
  endforeach()
endforeach()
list(JOIN exports "," exports)

# Only the whole is shipped. The map of the other shows tools/split.js what a page needs for kernels;
# with -O0 the linker merges no strings, so each is in the map. Emscripten's own JavaScript is not
# used, and its optimiser runs after the split.
add_executable(module-whole)
add_executable(module-kernels)
target_link_libraries(module-whole PRIVATE fragkit-bridge-graphs)
foreach(module module-whole module-kernels)
  set(launcher "${CMAKE_CURRENT_SOURCE_DIR}/tools/output-to.sh" "${CMAKE_CURRENT_BINARY_DIR}/${module}.map")
  set_target_properties(${module} PROPERTIES LINKER_LANGUAGE C C_LINKER_LAUNCHER "${launcher}"
                                             RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(${module} PRIVATE fragkit-page fragkit-bridge)
  target_link_options(
    ${module} PRIVATE -O1 --no-entry -sWASM_BIGINT -sALLOW_MEMORY_GROWTH -sFILESYSTEM=0 -sMALLOC=emmalloc
    -sINITIAL_MEMORY=8388608 -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0
    -sERROR_ON_WASM_CHANGES_AFTER_LINK -sEXPORTED_FUNCTIONS=_malloc,_free
    "-Wl,-O0,--strip-all,--print-map,${exports}")
endforeach()

# The package, unpacked, in package/ of the build folder.
file(GLOB sources CONFIGURE_DEPENDS src/* tools/* *.json README.md)
add_custom_command(
  OUTPUT "${PROJECT_BINARY_DIR}/package/package.json"
  COMMAND npm install --no-audit --no-fund --silent
  COMMAND node tools/build.js "${CMAKE_CURRENT_BINARY_DIR}" "${PROJECT_BINARY_DIR}/package"
  DEPENDS module-whole module-kernels ${sources}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  COMMENT "Making the npm package"
  VERBATIM)
add_custom_target(fragkit-npm DEPENDS "${PROJECT_BINARY_DIR}/package/package.json")
