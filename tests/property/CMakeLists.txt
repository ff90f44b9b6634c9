add_library(random-programs OBJECT expressions.c statements.c risks.c print.c interpret.c)
target_link_libraries(random-programs PUBLIC fragkit-test-support)
fragkit_test(property property.c $<TARGET_OBJECTS:random-programs>)
fragkit_test(property-faults faults.c $<TARGET_OBJECTS:random-programs>)
fragkit_test_variant(property-faults-es2 property-faults ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=2.0
                     FRAGKIT_SEED=1000 FRAGKIT_SEEDS=8 ARGUMENTS a_run)
