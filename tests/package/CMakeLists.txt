foreach(way installed subproject generator-only)
  add_test(NAME package-${way} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${way}.sh"
                                       $<TARGET_FILE:fragkit-command>)
  set_tests_properties(package-${way} PROPERTIES LABELS extended SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME package-manual COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/manual.sh"
                                     $<TARGET_FILE:fragkit-command>)
set_tests_properties(package-manual PROPERTIES SKIP_RETURN_CODE 77)
