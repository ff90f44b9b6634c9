add_library(fragkit-test-bench STATIC bench.c)
target_link_libraries(fragkit-test-bench PUBLIC fragkit-test-ops)

foreach(topic building constants fusion random running views)
  fragkit_test(graph-${topic} ${topic}.c)
  target_link_libraries(test-graph-${topic} PRIVATE fragkit-test-bench)
endforeach()
