# What a program links to make GL calls of its own, as samples and tests that play the host do.
# The library itself needs none of it. Sets HOST_GL_FOUND and HOST_GLFW_FOUND.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(HOST_GL QUIET IMPORTED_TARGET egl glesv2)
  pkg_check_modules(HOST_GLFW QUIET IMPORTED_TARGET glfw3)
endif()
