# Fails if PROGRAM holds any global symbol that the library RUNTIME defines, and FILES does not:
# both have some of the platform layer.
cmake_minimum_required(VERSION 3.21)

function(read_symbols file result)
  execute_process(COMMAND "${NM}" --defined-only --extern-only "${file}" OUTPUT_VARIABLE listing
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "fk_[a-z0-9_]+" symbols "${listing}")
  set(${result} ${symbols} PARENT_SCOPE)
endfunction()

read_symbols("${PROGRAM}" program_symbols)
read_symbols("${RUNTIME}" runtime_symbols)
read_symbols("${FILES}" file_symbols)
list(REMOVE_ITEM runtime_symbols ${file_symbols})
if(NOT "fk_generate" IN_LIST program_symbols OR NOT "fk_kernel_run" IN_LIST runtime_symbols)
  message(FATAL_ERROR "${NM} does not list the symbols")
endif()
foreach(symbol IN LISTS runtime_symbols)
  if(symbol IN_LIST program_symbols)
    message(FATAL_ERROR "${PROGRAM} holds the runtime's ${symbol}")
  endif()
endforeach()
