/* Numbers that planners must not use twice: the kinds of note on a value (fk_op_set_note), and the
 * kins of hints. */
#ifndef FK_OPS_TOOLS_NOTES_H
#define FK_OPS_TOOLS_NOTES_H

#include "graph/build/hints.h"

enum { NOTE_EPILOGUE = 1, NOTE_ZERO_PADDING, NOTE_SQUARE, NOTE_DIFFERENCE };

/* The forms of convolution, of which no two could share a program. Each has a kin of epilogues, and
 * each of strips one of sums. */
enum {
    FORM_INTERLEAVED,
    FORM_ONE_PIXEL,
    FORM_DEPTHWISE,
    FORM_POINTWISE,
    FORM_WINDOWED,
    FIRST_STRIP_FORM,
    FORM_COUNT = FIRST_STRIP_FORM + 12 /* six ways to step, each dense or depthwise */
};
enum { FIRST_EPILOGUE_KIN = 1, FIRST_SUMS_KIN = FIRST_EPILOGUE_KIN + FORM_COUNT };
_Static_assert(FIRST_SUMS_KIN + FORM_COUNT <= MAX_KIN, "a plan has no room for all the kins");

#endif
