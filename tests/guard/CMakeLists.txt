fragkit_test(safe safe.c)
fragkit_test(check check.c)
fragkit_test(loop-budget loop_budget.c)
