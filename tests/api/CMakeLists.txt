include("${PROJECT_SOURCE_DIR}/cmake/HostGl.cmake")
find_program(API_PYTHON python3 HINTS /usr/bin)

add_executable(api-list-built-ins list_built_ins.c)
target_include_directories(api-list-built-ins PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(api-list-built-ins PRIVATE fragkit::generator)
set_target_properties(api-list-built-ins PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                    "${PROJECT_BINARY_DIR}/tests/bin")

function(fragkit_api_test name script)
  if(NOT API_PYTHON)
    fragkit_skipped_test(api-${name} python3)
    return()
  endif()
  add_test(NAME api-${name} COMMAND "${API_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(api-${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

set(fragkit $<TARGET_FILE:fragkit-command>)
get_directory_property(link_options LINK_OPTIONS)
fragkit_api_test(headers headers.py $<TARGET_FILE:fragkit-generator> $<TARGET_FILE:fragkit>
                 "${CMAKE_C_COMPILER}" ${link_options})
fragkit_api_test(kernels kernels.py ${fragkit} $<TARGET_FILE:api-list-built-ins>)
fragkit_api_test(reflection reflection.py ${fragkit})
fragkit_api_test(command command_line.py ${fragkit})
fragkit_api_test(build build_system.py ${fragkit} "${CMAKE_COMMAND}" "-G${CMAKE_GENERATOR}"
                 "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}")
