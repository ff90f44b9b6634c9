fragkit_test(dispatch-split split.c)
