foreach(pass zero order inline fold unroll loops)
  fragkit_test(passes-${pass} ${pass}.c snippets.c)
endforeach()
