# The logic of `fragkit embed`. It needs no GL, and is no part of the installed libraries.
add_library(fragkit-embed STATIC embed.c folder.c include.c draft.c python.c python_number.c
                                 template.c variant.c scanner.c minify.c c_files.c depfile.c
                                 warnings.c)
fragkit_use_platform(fragkit-embed number)
target_include_directories(fragkit-embed PUBLIC ..)
target_link_libraries(fragkit-embed PUBLIC fragkit-generator)
