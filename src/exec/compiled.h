/* A generated shader, ready to draw: its program, and where its uniforms are. */
#ifndef FK_EXEC_COMPILED_H
#define FK_EXEC_COMPILED_H

#include "dispatch/plan.h"
#include "gl/draw.h"

/* It stays in place, since its program remembers it. */
typedef struct CompiledShader {
    const fk_shader *shader;
    GlProgram *program;
    GLint *parameter_locations, *sampler_locations, draw_location, size_location;
} CompiledShader;

/* Shaders that are all started before any is finished compile in parallel, where the driver can.
 * `desc` is what the shader was generated from, to explain a driver's log; without it, the log is
 * given as it is. */
bool fk_compile_start(Gpu *gpu, CompiledShader *compiled, const fk_shader *shader, fk_error *error);
bool fk_compile_finish(Gpu *gpu, CompiledShader *compiled, const fk_generate_desc *desc,
                       fk_error *error);

/* Makes no GL call, and leaves it zeroed. */
void fk_compiled_free(Gpu *gpu, CompiledShader *compiled);

/* Draw `number` of the shader, with the checked parameters of the dispatch that it was generated
 * for. `draw` needs only its textures. */
bool fk_compiled_draw(Gpu *gpu, const CompiledShader *compiled, const Dispatch *dispatch,
                      int number, Draw draw, fk_error *error);

/* A draw that touches no texel and needs no parameters. Many drivers make machine code only at the
 * first draw, since it depends on the textures. */
bool fk_compiled_warm_up(Gpu *gpu, const CompiledShader *compiled, Draw draw, fk_error *error);

#endif
