set(fragkit $<TARGET_FILE:fragkit-command>)
foreach(way installed subproject generator-only)
  fragkit_command_test(package-${way} "${CMAKE_CURRENT_SOURCE_DIR}/${way}.sh" ${fragkit}
                       LABELS extended)
endforeach()
foreach(check manual cpp-lists)
  fragkit_command_test(package-${check} "${CMAKE_CURRENT_SOURCE_DIR}/${check}.sh" ${fragkit})
endforeach()
