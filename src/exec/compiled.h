/* A generated shader, ready to draw: its program, and where its uniforms are. */
#ifndef FK_EXEC_COMPILED_H
#define FK_EXEC_COMPILED_H

#include "dispatch/plan.h"
#include "gl/draw.h"

/* What a driver has objected to, so that a smaller form might do. */
typedef enum Refusal { NOT_REFUSED, REFUSED_SHADER, REFUSED_FRAMEBUFFER } Refusal;

/* It stays in place, since its program remembers it. */
typedef struct CompiledShader {
    const fk_shader *shader;
    GlProgram *program;
    GLint *parameter_locations, *sampler_locations, draw_location, size_location, row_location;
    Refusal refusal;
} CompiledShader;

/* Shaders that are all started before any is finished compile in parallel, where the driver can.
 * `desc` is what the shader was generated from, to explain a driver's log; without it, the log is
 * given as it is. */
bool fk_compile_start(Gpu *gpu, CompiledShader *compiled, const fk_shader *shader, fk_error *error);
bool fk_compile_finish(Gpu *gpu, CompiledShader *compiled, const fk_generate_desc *desc,
                       fk_error *error);

/* For a finished one whose program was restored from a binary, which has proved bad. */
bool fk_compile_from_text(Gpu *gpu, CompiledShader *compiled, fk_error *error);

/* Makes no GL call, and leaves it zeroed. */
void fk_compiled_free(Gpu *gpu, CompiledShader *compiled);

/* Draw `number` of the shader, with the checked parameters of the dispatch that it was generated
 * for. `draw` needs only its textures. */
bool fk_compiled_draw(Gpu *gpu, const CompiledShader *compiled, const Dispatch *dispatch,
                      int number, Draw draw, fk_error *error);

/* Puts it in use for such a draw, without its parameters, and completes `draw`. */
void fk_compiled_use_bare(Gpu *gpu, const CompiledShader *compiled, int number, Draw *draw);

/* The restraints to try after those that the refused shader has; 0 if there are none left. */
unsigned fk_next_restraints(const fk_shader *shader, Refusal refusal);

#endif
