fragkit_python_test(structure structure.py "${CMAKE_NM}" "${PROJECT_BINARY_DIR}/compile_commands.json")
