fragkit_test(glsl-preprocess preprocess.c tokens.c)
fragkit_test(glsl-include include.c tokens.c)
fragkit_test(glsl-number number.c)
fragkit_test(glsl-constants constants.c)
fragkit_test(glsl-errors errors.c)
fragkit_test(glsl-limits limits.c tokens.c)
fragkit_test(glsl-minify-text minify_text.c)
fragkit_test(glsl-minify-meaning minify_meaning.c)

# Few machines have a locale with a decimal comma installed, so one is compiled here.
find_program(LOCALEDEF localedef)
set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
if(LOCALEDEF AND NOT EXISTS "${locales}")
  file(MAKE_DIRECTORY "${locales}")
  # It complains of the categories that the definition leaves out, and writes the rest.
  execute_process(
    COMMAND "${LOCALEDEF}" --force -f "${CMAKE_CURRENT_SOURCE_DIR}/comma.charmap" -i
            "${CMAKE_CURRENT_SOURCE_DIR}/comma.locale" "${locales}/comma" OUTPUT_QUIET ERROR_QUIET)
endif()
target_compile_definitions(test-glsl-number PRIVATE LOCALE_FOLDER="${locales}")
