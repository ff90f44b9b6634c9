# Writes the GLSL files of SOURCE_DIR into OUTPUT, as the table TABLE of link/embedded.h's rows.
# Run with cmake -P, so that cross-compiling needs no host tool. With STRIP set, comments and
# indentation are left out, but every line keeps its number.
file(GLOB files RELATIVE "${SOURCE_DIR}" "${SOURCE_DIR}/*.glsl")
list(SORT files)
set(arrays "")
set(rows "")
foreach(file IN LISTS files)
  string(MAKE_C_IDENTIFIER "${file}" symbol)
  if(STRIP)
    file(READ "${SOURCE_DIR}/${file}" text)
    string(REGEX REPLACE " *//[^\n]*" "" text "${text}")
    string(REGEX REPLACE "\n +" "\n" text "${text}")
    string(HEX "${text}" hex)
  else()
    file(READ "${SOURCE_DIR}/${file}" hex HEX)
  endif()
  string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${symbol}[] = {\n${bytes}0};\n")
  string(APPEND rows "    {\"<${file}>\", (const char *)${symbol}, sizeof ${symbol} - 1},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"link/embedded.h\"\n${arrays}"
     "const EmbeddedLibrary ${TABLE}[] = {\n${rows}    {0}};\n")
