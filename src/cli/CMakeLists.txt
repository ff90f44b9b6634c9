add_subdirectory(../files files)
add_subdirectory(../embed embed)
add_subdirectory(../selftest selftest)

add_executable(fragkit-command main.c allocate.c options.c values.c help.c program.c gen.c info.c
                               run.c op.c progress.c results.c file_names.c step_clock.c embed.c
                               embed_options.c selftest.c)
set_target_properties(fragkit-command PROPERTIES OUTPUT_NAME fragkit)
target_include_directories(fragkit-command PRIVATE ..)
target_link_libraries(fragkit-command PRIVATE fragkit-embed fragkit-selftest fragkit-files fragkit)
