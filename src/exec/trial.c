#include "exec/trial.h"

#include <string.h>

#include "exec/tiles.h"
#include "generate/traits.h"
#include "gl/probe.h"
#include "gl/texels.h"
#include "gl/transfer.h"

typedef struct Trial {
    Gpu *gpu;
    CompiledShader *compiled;
    Draw draw;
    Texture *targets[MAX_ATTACHMENTS], target_textures[MAX_ATTACHMENTS];
    Texture **inputs, *input_textures;
} Trial;

/* Stand-ins ---------------------------------------------------------------------------------- */

/* Machine code may depend on whether an input's side is a power of two. */
static int side_like(int side)
{
    return side & (side - 1) ? 3 : 1;
}

/* We cannot make an external texture. Its sampler then finds none, and reads black. */
static bool provide_inputs(Trial *trial, fk_error *error)
{
    const fk_allocator *allocator = &trial->gpu->allocator;
    const fk_shader *shader = trial->compiled->shader;
    trial->inputs = fk_allocate_zeroed(allocator, shader->input_count, sizeof(Texture *), error);
    trial->input_textures =
        fk_allocate_zeroed(allocator, shader->input_count, sizeof(Texture), error);
    bool provided = trial->inputs && trial->input_textures;
    for (size_t i = 0; provided && i < shader->input_count; i++) {
        fk_spec spec = shader->inputs[i].spec;
        spec.width = side_like(spec.width);
        spec.height = side_like(spec.height);
        trial->inputs[i] = &trial->input_textures[i];
        provided = trial->compiled->sampler_locations[i] < 0 ||
                   fk_texture_create(&trial->gpu->pool, trial->inputs[i], &spec, error);
    }
    return provided;
}

static void drop_inputs(Trial *trial)
{
    for (size_t i = 0; trial->input_textures && i < trial->compiled->shader->input_count; i++)
        fk_texture_delete(&trial->gpu->pool, &trial->input_textures[i]);
    fk_release(&trial->gpu->allocator, trial->input_textures);
    fk_release(&trial->gpu->allocator, trial->inputs);
}

static bool provide_target(Trial *trial, fk_spec spec, int attachment, fk_error *error)
{
    spec.width = spec.height = 1;
    trial->targets[attachment] = &trial->target_textures[attachment];
    if (trial->draw.target_count <= attachment)
        trial->draw.target_count = attachment + 1;
    return fk_probe_format(trial->gpu, spec.format, error) &&
           fk_texture_create(&trial->gpu->pool, trial->targets[attachment], &spec, error);
}

static bool provide_targets(Trial *trial, int number, fk_error *error)
{
    const fk_shader *shader = trial->compiled->shader;
    const ShaderTraits *traits = fk_shader_traits(shader);
    trial->draw = (Draw){.inputs = trial->inputs, .targets = trial->targets, .is_trial = true};
    bool provided = true;
    for (int i = 0; provided && traits->report_words && i < traits->words_per_draw; i++)
        provided = provide_target(trial, (fk_spec){.format = FK_FORMAT_RGBA8}, i, error);
    for (size_t i = 0; provided && !traits->report_words && i < shader->output_count; i++) {
        const fk_shader_output *output = &shader->outputs[i];
        int stacked = fk_stacked_layers(output->spec.layout, shader->target);
        fk_spec spec = stacked > 1 ? (fk_spec){.format = output->spec.format} : output->spec;
        for (int layer = 0; provided && output->draw == number && layer < stacked; layer++)
            provided = provide_target(trial, spec, output->attachment + layer, error);
    }
    return provided;
}

static void drop_targets(Trial *trial)
{
    for (int i = 0; i < MAX_ATTACHMENTS; i++) {
        fk_texture_delete(&trial->gpu->pool, &trial->target_textures[i]);
        trial->targets[i] = NULL;
    }
}

/* Drawing ------------------------------------------------------------------------------------ */

/* A single target leaves nothing smaller to try. */
static bool bind_targets(Trial *trial, fk_error *error)
{
    fk_error failure = {0};
    int count = trial->draw.target_count;
    if (fk_framebuffer_bind(&trial->gpu->framebuffers, trial->targets, count, &failure))
        return true;
    if (failure.status == FK_ERROR_UNSUPPORTED && (count > 1 || trial->targets[0]->layers > 1))
        trial->compiled->refusal = REFUSED_FRAMEBUFFER;
    return fk_error_set(error, failure.status, "%s", failure.message);
}

/* Machine code may also depend on whether a query is active, so there is one if runs have. */
static bool draw(Trial *trial, int number, const Box *box, fk_error *error)
{
    const fk_shader *shader = trial->compiled->shader;
    fk_compiled_use_bare(trial->gpu, trial->compiled,
                         fk_shader_traits(shader)->has_bypass ? BYPASS_DRAW : number, &trial->draw);
    bool queried = fk_is_queried(trial->gpu, &trial->draw, shader) ||
                   (fk_shader_traits(shader)->report_words && shader->discards);
    return fk_draw(trial->gpu, &trial->draw, box, queried, error);
}

static Texture *last_target(const Trial *trial)
{
    return trial->targets[trial->draw.target_count - 1];
}

static bool read_texel(const Trial *trial, uint32_t texel[4], fk_error *error)
{
    Texture *target = last_target(trial);
    return fk_texture_read_box(trial->gpu, target, (Box){0, 0, 1, 1},
                               fk_read_format(trial->gpu, target->format), texel, error);
}

/* The result may happen to be one mark, but not both. */
static bool see_it_drawn(Trial *trial, int number, fk_error *error)
{
    static const float marks[] = {0.3719F, 0.6143F};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        uint32_t before[4] = {0}, after[4] = {0};
        if (!fk_texture_fill(trial->gpu, last_target(trial), NULL, marks[i], error) ||
            !read_texel(trial, before, error) || !draw(trial, number, NULL, error) ||
            !read_texel(trial, after, error))
            return false;
        if (memcmp(before, after, sizeof before) != 0)
            return true;
    }
    trial->compiled->refusal = REFUSED_SHADER;
    return fk_error_set(error, FK_ERROR_COMPILE,
                        "the driver accepts the shader but skips its draws, as those of small GPUs "
                        "do if it has too many instructions or variables; make the kernel shorter, "
                        "or split it over several runs");
}

/* A format that only the host has may not be readable. */
static bool try_draw(Trial *trial, int number, fk_error *error)
{
    if (!provide_targets(trial, number, error) || !bind_targets(trial, error))
        return false;
    GlProgram *program = trial->compiled->program;
    if (program->is_proven || !trial->gpu->profile.has_format[last_target(trial)->format])
        return draw(trial, number, &(Box){0}, error);
    return program->is_proven = see_it_drawn(trial, number, error);
}

static bool try_draws(Gpu *gpu, CompiledShader *compiled, fk_error *error)
{
    const fk_shader *shader = compiled->shader;
    int draw_count = fk_shader_traits(shader)->report_words ? 1 : shader->draw_count;
    fk_device_stats stats = gpu->stats;
    Trial trial = {.gpu = gpu, .compiled = compiled};
    bool defers = gpu->driver.defers_errors;
    if (!compiled->program->is_proven)
        fk_driver_stop_deferring(&gpu->driver);
    bool passes = provide_inputs(&trial, error);
    for (int number = 0; passes && number < draw_count; number++) {
        passes = try_draw(&trial, number, error);
        drop_targets(&trial);
    }
    drop_inputs(&trial);
    gpu->driver.defers_errors = defers;
    fk_gpu_restore_stats(gpu, stats);
    return passes;
}

/* A binary that fails its trial says nothing of the shader, which is then compiled and tried. */
static bool try_restored(Gpu *gpu, CompiledShader *compiled, fk_error *error)
{
    fk_error failure = {0};
    if (try_draws(gpu, compiled, &failure))
        return true;
    if (compiled->refusal != REFUSED_SHADER && failure.status != FK_ERROR_DEVICE)
        return fk_error_set(error, failure.status, "%s", failure.message);
    return fk_compile_from_text(gpu, compiled, error) && try_draws(gpu, compiled, error);
}

bool fk_try_shader(Gpu *gpu, CompiledShader *compiled, fk_error *error)
{
    if (!fk_programs_have_cache(&gpu->programs))
        return try_draws(gpu, compiled, error);
    bool passes = compiled->program->caching == CACHING_RESTORED
                      ? try_restored(gpu, compiled, error)
                      : try_draws(gpu, compiled, error);
    if (passes)
        fk_program_approve(&gpu->programs, compiled->program);
    return passes;
}

bool fk_rehearse_shader(Gpu *gpu, CompiledShader *compiled, fk_error *error)
{
    fk_device_stats stats = gpu->stats;
    Trial trial = {.gpu = gpu, .compiled = compiled};
    bool deferred = fk_driver_stop_deferring(&gpu->driver);
    bool is_ready = provide_inputs(&trial, error) && provide_targets(&trial, 0, error) &&
                    bind_targets(&trial, error);
    gpu->driver.defers_errors = deferred;
    bool is_drawn = is_ready && draw(&trial, 0, NULL, error);
    drop_targets(&trial);
    drop_inputs(&trial);
    fk_gpu_restore_stats(gpu, stats);
    return is_drawn;
}
