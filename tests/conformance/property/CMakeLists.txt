add_library(random-programs OBJECT expressions.c statements.c risks.c print.c interpret.c)
target_link_libraries(random-programs PUBLIC fragkit-test-support)
fragkit_test(property property.c $<TARGET_OBJECTS:random-programs> LABELS extended)
fragkit_test_variant(property-brief property ENVIRONMENT FRAGKIT_SEED=2000 FRAGKIT_SEEDS=3)
fragkit_test(property-faults faults.c $<TARGET_OBJECTS:random-programs>)
fragkit_test_variant(property-faults-es2 property-faults a_run ENVIRONMENT ${es2} FRAGKIT_SEED=1000
                     FRAGKIT_SEEDS=8)
fragkit_test_variant(property-minified property ENVIRONMENT FRAGKIT_TEST_MINIFY=1 LABELS extended)
