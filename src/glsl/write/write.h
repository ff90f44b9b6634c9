/* From a linked module to the text of its fragment shader. */
#ifndef FK_GLSL_WRITE_WRITE_H
#define FK_GLSL_WRITE_WRITE_H

#include "base/text.h"
#include "glsl/tree/tree.h"

/* Where the text from an offset on came from. */
typedef struct Origin {
    size_t offset;
    Location at;
} Origin;

typedef VECTOR(Origin) Origins;

/* Also sets the `output_name` of all that it writes. `origins` may be NULL. */
Text fk_write(Module *module, Origins *origins);

#endif
