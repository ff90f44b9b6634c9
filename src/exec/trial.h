/* Trying a program before it is relied on.
 *
 * Many drivers make machine code only at the first draw. Some then find the shader too large, and
 * skip all its draws with no error. So each program first draws one fragment, between textures
 * that stand in for the real ones, while a smaller form of it can still be planned. */
#ifndef FK_EXEC_TRIAL_H
#define FK_EXEC_TRIAL_H

#include "exec/compiled.h"

/* Fails, and sets the `refusal`, if the driver will not draw with it. For a program that has passed
 * before, it only lets the driver get ready for such textures. One that passes goes into the
 * program cache. */
bool fk_try_shader(Gpu *gpu, CompiledShader *compiled, fk_error *error);

/* Draws as a trial would, but waits for nothing afterwards. Once the driver has caught up, the
 * trial itself is quick. */
bool fk_rehearse_shader(Gpu *gpu, CompiledShader *compiled, fk_error *error);

#endif
