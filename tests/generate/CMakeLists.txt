fragkit_test(generate-interface interface.c)
fragkit_test(generate-shader shader.c)
fragkit_test(generate-stages stages.c)
