fragkit_test(minify-text text.c)
fragkit_test(minify-meaning meaning.c)
