/* Work for host_state.c that needs the headers of src/gl, which cannot be beside EGL's own. */
#ifndef FK_TESTS_GL_BLEND_AND_MASK_H
#define FK_TESTS_GL_BLEND_AND_MASK_H

#include "support/handles.h"

/* Draws blended points, and then with a mask, and checks the results, if there are float textures.
 */
void blend_and_mask(fk_device *device);

#endif
