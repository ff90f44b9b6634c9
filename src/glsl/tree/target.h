/* The languages that we write. A target is a row of this table; passes ask what it has. */
#ifndef FK_GLSL_TREE_TARGET_H
#define FK_GLSL_TREE_TARGET_H

#include <fragkit/layout.h>

/* The vertex shader's attribute. */
#define POSITION_ATTRIBUTE "fk_position"

typedef struct Target {
    fk_target id;
    const char *title; /* for messages */
    const char *version_line;
    const char *varying; /* the qualifier of a fragment's input */
    const char *texture; /* the spelling of texture() */
    const char *derivatives_extension, *draw_buffers_extension; /* NULL if none is needed */
    const char *external_extension;                             /* NULL if there is none */
    const char *vertex_shader, *minified_vertex_shader;
    bool declares_outputs;
    bool has_precision;
    /* uint, bit operations, %, switch, arrays as values, all matrices, the newer built-ins */
    bool has_es300_language;
    bool has_packing;    /* packHalf2x16 and its kin */
    bool has_free_loops; /* loops and indices beyond Appendix A of ES 1.00 */
} Target;

/* NULL for a value outside the enum. */
const Target *fk_target_row(fk_target target);

#endif
