# What a program links to make GL calls of its own, as samples and tests that play the host do.
# The library itself needs none of it. Sets HOST_GL_FOUND and HOST_GLFW_FOUND.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(HOST_GL QUIET IMPORTED_TARGET egl glesv2)
  pkg_check_modules(HOST_GLFW QUIET IMPORTED_TARGET glfw3)
endif()

# Stands in for a test whose packages are missing, so that it shows as skipped.
function(fragkit_skipped_test name packages)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: needs ${packages}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped" LABELS "${ARGN}")
endfunction()
