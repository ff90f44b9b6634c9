# The logic of `fragkit selftest`. It is no part of the installed libraries.
add_library(fragkit-selftest STATIC selftest.c report.c device_info.c exam.c arrays.c kernels.c
                                    problems.c addressing.c storage.c integers.c floats.c control.c
                                    faults.c operators.c speed.c)
target_include_directories(fragkit-selftest PUBLIC ..)
target_link_libraries(fragkit-selftest PUBLIC fragkit)
