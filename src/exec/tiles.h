/* Drawing a shader in tiles, each short enough to be safe from a GPU's watchdog. */
#ifndef FK_EXEC_TILES_H
#define FK_EXEC_TILES_H

#include "gl/draw.h"

/* Runs the program of `shader` over every texel. A draw within the budget is made whole, and is
 * not waited for. */
bool fk_draw_within_budget(Gpu *gpu, const Draw *draw, const fk_shader *shader, fk_error *error);

/* The loop trips of one element, with a guess for loops that have no known bound. */
double fk_likely_iterations(const fk_shader *shader);

/* Whether a whole draw of the shader, to such targets, has a query to show that it was drawn. */
bool fk_is_queried(const Gpu *gpu, const Draw *draw, const fk_shader *shader);

#endif
