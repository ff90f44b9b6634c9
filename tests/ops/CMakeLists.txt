add_library(fragkit-test-ops STATIC support.c tuning.c)
target_link_libraries(fragkit-test-ops PUBLIC fragkit-test-support PRIVATE fragkit-glad)

# Each other file tests one family of operators, as test-ops-FAMILY.
file(GLOB families CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
list(REMOVE_ITEM families support.c tuning.c)
foreach(file IN LISTS families)
  get_filename_component(family "${file}" NAME_WE)
  fragkit_test(ops-${family} ${file})
  target_link_libraries(test-ops-${family} PRIVATE fragkit-test-ops)
endforeach()
