/* A headless ES 3 context, for GL calls of the benchmark's own. */
#ifndef FK_BENCH_CONTEXT_H
#define FK_BENCH_CONTEXT_H

#include <stdbool.h>

/* Makes a new context current, on the adapter that a fragkit device would take. */
bool open_gl_context(void);

/* Destroys the current context, and its objects with it. */
void close_gl_context(void);

#endif
