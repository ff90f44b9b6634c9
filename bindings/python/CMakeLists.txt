# The target fragkit-python leaves a package that can be imported, in fragkit/ of this build folder.
if(EMSCRIPTEN)
  return()
endif()
set(package "${CMAKE_CURRENT_BINARY_DIR}/fragkit")

file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" fragkit/*.py fragkit/py.typed)
list(TRANSFORM modules PREPEND "${CMAKE_CURRENT_BINARY_DIR}/" OUTPUT_VARIABLE copies)
add_custom_command(OUTPUT ${copies} COMMAND "${CMAKE_COMMAND}" -E copy ${modules} "${package}"
                   DEPENDS ${modules} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
file(MAKE_DIRECTORY "${package}")

add_library(fragkit-python MODULE exit.c version.c ${copies})
target_compile_definitions(fragkit-python PRIVATE _DEFAULT_SOURCE) # for on_exit
target_link_libraries(fragkit-python PRIVATE fragkit-bridge fragkit-bridge-graphs)
set_target_properties(fragkit-python PROPERTIES OUTPUT_NAME bridge LIBRARY_OUTPUT_DIRECTORY "${package}")
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Only the bridge is exported, so another copy of fragkit in the process does no harm.
  target_link_options(fragkit-python PRIVATE LINKER:--exclude-libs,ALL $<$<CONFIG:Release>:-s>)
endif()
