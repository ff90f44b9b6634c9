foreach(pass zero order inline fold unroll loops reads)
  fragkit_test(passes-${pass} ${pass}.c snippets.c)
endforeach()
fragkit_test(passes-terms terms.c)
