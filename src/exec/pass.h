/* A generated shader, ready to draw: its program, and where its uniforms are. */
#ifndef FK_EXEC_PASS_H
#define FK_EXEC_PASS_H

#include "dispatch/parameters.h"
#include "gl/draw.h"

typedef struct Pass {
    fk_shader *shader;
    GlProgram *program;
    GLint *parameter_locations, *sampler_locations, draw_location, size_location;
    uint64_t checked_version; /* of the parameters */
    uint64_t stamp;           /* stands for those values in this pass; 0 before the first check */
} Pass;

/* Replaces `pass->shader`, and counts the generation. Gives `desc` the options that the device
 * forces. */
bool fk_pass_generate(fk_device *device, Pass *pass, fk_generate_desc *desc, fk_error *error);

/* Compile `pass->shader`. Passes that are all started before any is finished compile in parallel,
 * where the driver can. `desc` is what the shader was generated from, to explain a driver's log;
 * without it, the log is given as it is. */
bool fk_pass_start_compile(fk_device *device, Pass *pass, fk_error *error);
bool fk_pass_finish_compile(fk_device *device, Pass *pass, const fk_generate_desc *desc,
                            fk_error *error);

/* Both at once. */
bool fk_pass_compile(fk_device *device, Pass *pass, const fk_generate_desc *desc, fk_error *error);

/* Also destroys the shader. Makes no GL call. */
void fk_pass_free(fk_device *device, Pass *pass);

/* Costs nothing while no parameter changes. */
bool fk_pass_check_parameters(fk_device *device, Pass *pass, Parameters *parameters,
                              fk_error *error);

/* Loads checked parameters, unless the program has them already. */
void fk_pass_load_shares(fk_device *device, const Pass *pass, const ParameterShare *shares,
                         size_t count);

/* Draw `number` of the shader, whose parameters have just been loaded. `draw` needs only its
 * textures. */
bool fk_pass_draw(fk_device *device, const Pass *pass, int number, Draw draw, fk_error *error);

/* A draw that touches no texel and needs no parameters. Many drivers make machine code only at the
 * first draw, since it depends on the textures. */
bool fk_pass_warm_up(fk_device *device, const Pass *pass, Texture *const *inputs,
                     Texture *const *targets, int target_count, fk_error *error);

#endif
