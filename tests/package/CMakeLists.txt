foreach(way installed subproject generator-only)
  add_test(NAME package-${way} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${way}.sh"
                                       $<TARGET_FILE:fragkit-command>)
  set_tests_properties(package-${way} PROPERTIES LABELS extended SKIP_RETURN_CODE 77)
endforeach()

foreach(check manual cpp-lists)
  add_test(NAME package-${check} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${check}.sh"
                                         $<TARGET_FILE:fragkit-command>)
  set_tests_properties(package-${check} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
