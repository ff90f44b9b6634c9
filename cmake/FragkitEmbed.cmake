# fragkit_embed(TARGET FOLDER [NAME name] [PREFIX prefix] [MINIFY] [DUMP folder]
#               [GUARDS suffix=condition...])
#
# Compiles the shaders of FOLDER into TARGET, whose sources then include NAME.h. NAME is
# TARGET_shaders by default, and is also the default PREFIX. FOLDER is relative to the current
# source folder, and DUMP to the current build folder. The options are those of `fragkit embed`.
#
# It runs the program FRAGKIT_HOST_COMMAND if that is set, and else fragkit::command. When
# cross-compiling, or without that target, it looks for `fragkit` on the host.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(_fragkit_find_command result)
  if(NOT FRAGKIT_HOST_COMMAND AND TARGET fragkit::command AND NOT CMAKE_CROSSCOMPILING)
    set(${result} fragkit::command PARENT_SCOPE)
    return()
  endif()
  # CMake's own prefixes are where the target's programs are.
  find_program(FRAGKIT_HOST_COMMAND fragkit NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH PATHS ENV PATH
               DOC "A fragkit program that runs on this machine")
  if(NOT FRAGKIT_HOST_COMMAND)
    message(FATAL_ERROR "fragkit_embed needs a fragkit program that runs on this machine. "
                        "Put one on PATH, or set FRAGKIT_HOST_COMMAND to its path.")
  endif()
  set(${result} "${FRAGKIT_HOST_COMMAND}" PARENT_SCOPE)
endfunction()

# The depfile cannot name a file that does not exist yet. This list is rewritten just when a file is
# added or removed.
function(_fragkit_list_shaders folder list_file)
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${folder}")
  set(patterns "")
  foreach(extension glsl frag vert comp geom tesc tese wgsl cl tmpl)
    string(REGEX MATCHALL . letters ${extension})
    set(in_any_case "")
    foreach(letter IN LISTS letters)
      string(TOUPPER ${letter} capital)
      string(APPEND in_any_case "[${letter}${capital}]")
    endforeach()
    list(APPEND patterns "${pattern}/[!.]*.${in_any_case}")
  endforeach()
  file(GLOB files LIST_DIRECTORIES false CONFIGURE_DEPENDS ${patterns})
  file(CONFIGURE OUTPUT "${list_file}" CONTENT "@files@\n" @ONLY)
endfunction()

function(fragkit_embed target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "MINIFY" "NAME;PREFIX;DUMP" "GUARDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "fragkit_embed: unknown or incomplete arguments: "
                        "${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  get_target_property(home ${target} BINARY_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
    message(FATAL_ERROR "fragkit_embed must be called in the folder that defines ${target}")
  endif()
  get_filename_component(folder "${folder}" ABSOLUTE)
  if(NOT IS_DIRECTORY "${folder}")
    message(FATAL_ERROR "fragkit_embed: ${folder} is no folder")
  endif()

  if(NOT DEFINED arg_NAME)
    string(MAKE_C_IDENTIFIER "${target}_shaders" arg_NAME)
  endif()
  set(place "${CMAKE_CURRENT_BINARY_DIR}/fragkit-embed/${target}")
  file(MAKE_DIRECTORY "${place}")
  set(stem "${place}/${arg_NAME}")
  set(source "${stem}.c")
  if(NOT CMAKE_C_COMPILER_LOADED)
    set(source "${stem}.cpp")
  endif()

  set(options -o "${source}")
  # No depfile can name a path with one of these, so the command then runs in every build.
  if("${folder}${stem}" MATCHES "[[\"%&'*<=>?^`|]")
    add_custom_command(OUTPUT "${stem}.always" COMMAND "${CMAKE_COMMAND}" -E true COMMENT "")
    set_source_files_properties("${stem}.always" PROPERTIES SYMBOLIC ON)
    set(triggers "${stem}.always")
  else()
    list(APPEND options --depfile "${stem}.d")
    _fragkit_list_shaders("${folder}" "${stem}.txt")
    set(triggers "${stem}.txt" DEPFILE "${stem}.d")
  endif()
  if(arg_MINIFY)
    list(APPEND options --minify)
  endif()
  if(DEFINED arg_PREFIX)
    list(APPEND options --prefix "${arg_PREFIX}")
  endif()
  if(DEFINED arg_DUMP)
    list(APPEND options --dump "${arg_DUMP}")
  endif()
  foreach(guard IN LISTS arg_GUARDS)
    list(APPEND options "--guard=${guard}")
  endforeach()

  # Without these, Make runs the command in every build: once its output is left untouched, which
  # only Ninja notices, and once an included file is gone, which CMake's cache of depfiles keeps.
  set(settle "")
  if(NOT CMAKE_GENERATOR MATCHES "Ninja")
    set(settle COMMAND "${CMAKE_COMMAND}" -E touch "${source}"
               COMMAND "${CMAKE_COMMAND}" -E rm -f "CMakeFiles/${target}.dir/compiler_depend.internal")
  endif()

  _fragkit_find_command(command)
  add_custom_command(
    OUTPUT "${source}"
    BYPRODUCTS "${stem}.h"
    COMMAND "${command}" embed "${folder}" ${options} ${settle}
    DEPENDS "${command}" ${triggers}
    COMMENT "Embedding the shaders of ${folder}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}" "${stem}.h")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${place}>")
endfunction()

cmake_policy(POP)
