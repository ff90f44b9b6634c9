fragkit_test(property property.c expressions.c statements.c print.c interpret.c)
