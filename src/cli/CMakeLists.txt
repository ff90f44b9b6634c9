find_package(PNG REQUIRED)

# Tensor files, which the samples and the tests read and write too.
add_library(fragkit-files STATIC files/bytes.c files/host_tensor.c files/literal.c files/npy.c
                                 files/picture.c files/save.c)
target_include_directories(fragkit-files PUBLIC files PRIVATE ..)
target_compile_definitions(fragkit-files PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(fragkit-files PUBLIC fragkit::generator PRIVATE PNG::PNG)
