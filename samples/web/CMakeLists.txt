if(NOT EMSCRIPTEN)
  return()
endif()

set(page_folder "${PROJECT_BINARY_DIR}/web")
foreach(file index.html page.css page.js)
  configure_file(${file} "${page_folder}/${file}" COPYONLY)
endforeach()

# The WebAssembly and the kernels lie inside playground.js, so the page needs no server.
add_executable(sample-web playground.c)
set_target_properties(sample-web PROPERTIES OUTPUT_NAME playground
                                            RUNTIME_OUTPUT_DIRECTORY "${page_folder}")
target_link_libraries(sample-web PRIVATE fragkit::fragkit)
target_link_options(
  sample-web PRIVATE --no-entry -sSINGLE_FILE -sMODULARIZE -sEXPORT_NAME=loadPlayground
  -sENVIRONMENT=web -sALLOW_MEMORY_GROWTH -sEXPORTED_FUNCTIONS=_malloc,_free
  -sEXPORTED_RUNTIME_METHODS=FS,UTF8ToString)

foreach(kernel ../kernels/blur.glsl ../kernels/mandelbrot.glsl kernels/edges.glsl
               kernels/rosette.glsl)
  get_filename_component(path ${kernel} ABSOLUTE)
  get_filename_component(name ${kernel} NAME)
  target_link_options(sample-web PRIVATE "SHELL:--embed-file \"${path}@/${name}\"")
  set_property(TARGET sample-web APPEND PROPERTY LINK_DEPENDS "${path}")
endforeach()
