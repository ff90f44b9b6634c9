if(CMAKE_CROSSCOMPILING AND NOT FRAGKIT_HOST_COMMAND)
  return()
endif()

add_executable(sample-embed main.c)
fragkit_embed(sample-embed shaders NAME shaders MINIFY GUARDS "_buf=!defined(NO_BUFFERS)")
