/* One draw call: a program that is in use and has its uniforms, from textures into textures. */
#ifndef FK_GL_DRAW_H
#define FK_GL_DRAW_H

#include "gl/gpu.h"

/* Rows of the targets that are drawn as if they were the first of a texture of some height. */
typedef struct DrawnBand {
    int first_row, rows; /* None stands for the whole targets. */
    int height;
} DrawnBand;

typedef struct Draw {
    GlProgram *program;
    Texture *const *inputs;
    const GLint *sampler_locations; /* Inputs that have one take the units in order. */
    size_t input_count;
    Texture *const *targets; /* as fk_framebuffer_bind takes them */
    int target_count;
    DrawnBand band;
    /* For a draw that should write nothing. If it may have, this is set to when, unless it is set
     * already: at once, or by fk_draw_queries_collect. */
    uint64_t *written_at;
    /* For such a draw into one cleared RGBA8 target: room for its texels. If the draw is made in
     * tiles, it then ends with the first that writes any. */
    uint8_t *search_room;
    unsigned kept_channels; /* A bit for each of RGBA, from the lowest, that stays as it was. */
    bool is_trial;          /* Whatever a query says of it is ignored. */
} Draw;

/* The texels that a whole draw writes. */
Box fk_draw_area(const Draw *draw);

/* Runs the program over the texels in `box`, or over its area if that is NULL. If it is `queried`,
 * fk_confirm_draws later fails if no fragment was written. An empty box only makes the driver
 * get ready. */
bool fk_draw(Gpu *gpu, const Draw *draw, const Box *box, bool queried, fk_error *error);

#endif
