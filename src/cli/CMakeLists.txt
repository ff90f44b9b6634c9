find_package(PNG REQUIRED)

# Tensor files, which the samples and the tests read and write too.
add_library(fragkit-files STATIC files/bytes.c files/host_tensor.c files/literal.c files/npy.c
                                 files/picture.c files/print.c files/save.c)
target_include_directories(fragkit-files PUBLIC files PRIVATE ..)
target_compile_definitions(fragkit-files PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(fragkit-files PUBLIC fragkit-generator PRIVATE PNG::PNG)

add_subdirectory(../embed embed)

add_executable(fragkit-command main.c options.c values.c help.c program.c gen.c info.c run.c
                               op.c progress.c embed.c embed_options.c)
set_target_properties(fragkit-command PROPERTIES OUTPUT_NAME fragkit)
target_include_directories(fragkit-command PRIVATE ..)
target_compile_definitions(fragkit-command PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(fragkit-command PRIVATE fragkit-embed fragkit-files fragkit)
