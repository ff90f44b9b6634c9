fragkit_test(dispatch-split split.c)
fragkit_test(dispatch-recent recent.c)
