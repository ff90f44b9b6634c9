find_package(PNG REQUIRED)
fragkit_test(files-formats formats.c LIBRARIES fragkit-test-shell PNG::PNG)

fragkit_test_program(copy-tensor copy_tensor.c LIBRARIES fragkit-files)
set(programs $<TARGET_FILE:copy-tensor> $<TARGET_FILE:fragkit-command>)
fragkit_python_test(files-other-writers other_writers.py ${programs})
fragkit_python_test(files-pictures pictures.py ${programs})
# With no float textures, values pass through bytes.
fragkit_python_test(files-pictures-es2 pictures.py ${programs} ENVIRONMENT ${bare_es2})
