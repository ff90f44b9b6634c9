# The rules of `cmake --install`. No installed file names the prefix, so the whole may be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/fragkit")
set(pkgconfig_folder "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# Installs the library as fragkit_publish offers it, and its pkg-config file. `static_needs` is
# what must follow it on a linker's command line unless it is shared.
function(fragkit_install_library name description static_needs)
  set(target ${name})
  set(libs "-l${name}")
  if(BUILD_SHARED_LIBS)
    set(target ${name}-shared)
  else()
    list(TRANSFORM static_needs PREPEND " -l")
    string(APPEND libs ${static_needs})
  endif()
  install(TARGETS ${target} EXPORT fragkit INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

  set(prefix "${CMAKE_INSTALL_PREFIX}")
  cmake_path(RELATIVE_PATH prefix BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  foreach(folder LIBDIR INCLUDEDIR)
    set(${folder} "\${prefix}")
    cmake_path(APPEND ${folder} "${CMAKE_INSTALL_${folder}}")
  endforeach()
  configure_file(cmake/library.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${pkgconfig_folder}")
endfunction()

fragkit_install_library(fragkit-generator "Generates fragment shaders that compute tensors"
                        "${math_library}")
file(GLOB headers CONFIGURE_DEPENDS include/fragkit/*.h)
if(FRAGKIT_RUNTIME)
  set(runtime_needs fragkit-generator ${math_library} ${CMAKE_DL_LIBS})
  fragkit_install_library(fragkit "${PROJECT_DESCRIPTION}" "${runtime_needs}")
  fragkit_install_library(fragkit-onnx "Runs ONNX models in fragment shaders"
                          "fragkit;${runtime_needs}")
else()
  list(FILTER headers EXCLUDE REGEX "/(runtime|graph|transfer|onnx)\\.h$")
endif()
install(FILES ${headers} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/fragkit")

if(FRAGKIT_COMMAND)
  set_target_properties(fragkit-command PROPERTIES EXPORT_NAME command)
  install(TARGETS fragkit-command EXPORT fragkit)
  install(FILES man/fragkit.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/fragkit")

write_basic_package_version_file(fragkit-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT fragkit NAMESPACE fragkit:: FILE fragkit-targets.cmake
        DESTINATION "${package_folder}")
install(FILES cmake/fragkit-config.cmake cmake/FragkitEmbed.cmake
              "${PROJECT_BINARY_DIR}/fragkit-config-version.cmake" DESTINATION "${package_folder}")
