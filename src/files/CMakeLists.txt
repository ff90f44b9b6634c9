find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)

# Tensor files, which the command, the samples and the tests read and write.
add_library(fragkit-files STATIC bytes.c exif.c host_tensor.c jpeg.c literal.c load.c npy.c
                                 picture.c png.c print.c save.c)
fragkit_use_platform(fragkit-files folder output process)
target_include_directories(fragkit-files PUBLIC . PRIVATE ..)
target_link_libraries(fragkit-files PUBLIC fragkit-generator PRIVATE PNG::PNG JPEG::JPEG)
