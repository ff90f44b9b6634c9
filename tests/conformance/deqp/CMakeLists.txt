fragkit_test(deqp main.c cases.c kernel.c LABELS extended)
