find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)

# Tensor files, which the command, the samples and the tests read and write.
add_library(fragkit-files STATIC bytes.c exif.c host_tensor.c jpeg.c literal.c load.c npy.c
                                 picture.c png.c print.c save.c)
target_include_directories(fragkit-files PUBLIC . PRIVATE ..)
target_compile_definitions(fragkit-files PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(fragkit-files PUBLIC fragkit-generator PRIVATE PNG::PNG JPEG::JPEG)
