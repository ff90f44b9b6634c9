fragkit_test(routines-catalogue catalogue.c probes.c)
fragkit_test(routines-corners corners.c)
fragkit_test(routines-linking linking.c)
