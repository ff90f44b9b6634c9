# Fails unless the program WITH holds the graph layer, and the program WITHOUT none of it.
cmake_minimum_required(VERSION 3.21)

set(pattern "fk_(graph_|op_|embedded_ops)")
execute_process(COMMAND "${NM}" "${WITH}" OUTPUT_VARIABLE with COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${NM}" "${WITHOUT}" OUTPUT_VARIABLE without COMMAND_ERROR_IS_FATAL ANY)
if(NOT with MATCHES "${pattern}")
  message(FATAL_ERROR "${NM} does not list the symbols")
elseif(without MATCHES "${pattern}[a-z_]*")
  message(FATAL_ERROR "${WITHOUT} holds ${CMAKE_MATCH_0}")
endif()
