/* fragkit run. A shader is generated first, for the device's target and limits: its reflection
 * names the outputs and says how to store each tensor, so that every mistake on the command line
 * is found before any work is done, and every texture is made before the first step. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fragkit/runtime.h>

#include "base/error.h"
#include "commands.h"
#include "layout/layout.h"
#include "program.h"
#include "progress.h"
#include "results.h"
#include "step_clock.h"

/* An input or an output. */
typedef struct Slot {
    const char *name;
    fk_spec spec;
    fk_tensor *tensor;         /* owned; steps may pass it on to another slot's place */
    const struct Slot *fed_by; /* of an input: the output that replaces it between steps */
    bool wanted;               /* of an output: it is printed or saved after the last step */
    bool has_frames;           /* of an output: it is saved under a numbered name */
    HostTensor result;         /* of an output, once it is read */
} Slot;

typedef struct KernelCommand {
    Options *options;
    fk_error *error;
    Program program;
    fk_device *device;
    fk_shader *shader;
    fk_kernel *kernel;
    size_t input_count, output_count;
    Slot *slots;            /* the inputs, then the outputs */
    Slot *inputs, *outputs; /* within `slots` */
    fk_tensor **places;     /* the tensor in each slot's place at the next step */
    HostTensor **saved;     /* for each --out, the result of its output */
    StepClock clock;
    ResultFiles files;
} KernelCommand;

/* Planning ------------------------------------------------------------------------------------ */

static bool load_inputs(KernelCommand *run)
{
    for (size_t i = 0; i < run->options->inputs.count; i++) {
        Input *input = &run->options->inputs.items[i];
        if (input->path && !host_tensor_load(&input->tensor, input->path, run->error))
            return false;
        input->spec.fields.shape = host_tensor_shape(&input->tensor);
        input->spec.fields.dtype = input->tensor.dtype;
    }
    return true;
}

static bool plan_tensors(KernelCommand *run)
{
    const Options *options = run->options;
    run->device = create_device(options, run->error);
    fk_device_info info;
    if (!fk_device_get_info(run->device, &info, run->error))
        return false;
    run->shader = program_generate(&run->program, options, info.target, info.limits, run->error);
    const fk_shader *shader = run->shader;
    if (!shader)
        return false;

    run->input_count = shader->input_count;
    run->output_count = shader->output_count;
    run->slots = allocate(run->input_count + run->output_count, sizeof(Slot));
    run->inputs = run->slots;
    run->outputs = run->slots + run->input_count;
    for (size_t i = 0; i < run->input_count; i++)
        run->inputs[i] = (Slot){.name = shader->inputs[i].name, .spec = shader->inputs[i].spec};
    for (size_t i = 0; i < run->output_count; i++)
        run->outputs[i] = (Slot){.name = shader->outputs[i].name,
                                 .spec = shader->outputs[i].spec,
                                 .wanted = options->outputs.count == 0};
    run->clock = step_clock_for(shader, options);
    return true;
}

static Slot *list_outputs(const KernelCommand *run)
{
    fk_error_append(run->error, "; the kernel's %s ",
                    run->output_count == 1 ? "output is named" : "outputs are");
    for (size_t i = 0; i < run->output_count; i++)
        fk_error_append(run->error, "%s%s", i ? ", " : "", run->outputs[i].name);
    return NULL;
}

static Slot *find_output(const KernelCommand *run, const char *name, const char *option)
{
    if (run->output_count == 1 && strcmp(name, "out") == 0)
        return run->outputs;
    for (size_t i = 0; i < run->output_count; i++)
        if (strcmp(run->outputs[i].name, name) == 0)
            return &run->outputs[i];
    fk_error_set(run->error, FK_ERROR_ARGUMENT, "%s: no output is named %s", option, name);
    return list_outputs(run);
}

static bool plan_feed(const KernelCommand *run, const Feed *feed)
{
    const Slot *output = find_output(run, feed->output, "--feed");
    if (!output)
        return false;
    Slot *input = &run->inputs[find_input(run->options, feed->input) - run->options->inputs.items];
    if (output->spec.dtype != input->spec.dtype ||
        !fk_shape_equal(output->spec.shape, input->spec.shape))
        return fk_error_set(
            run->error, FK_ERROR_SHAPE, "--feed %s=%s: the output is %s %s, but the input is %s %s",
            feed->output, feed->input, fk_dtype_name(output->spec.dtype),
            fk_shape_text(output->spec.shape).text, fk_dtype_name(input->spec.dtype),
            fk_shape_text(input->spec.shape).text);
    /* The two change places at every step, so one program serves only if they are alike. */
    input->spec = output->spec;
    input->fed_by = output;
    return true;
}

static bool plan_feeds(const KernelCommand *run)
{
    const Options *options = run->options;
    for (size_t i = 0; i < options->feeds.count; i++)
        if (!plan_feed(run, &options->feeds.items[i]))
            return false;
    if (options->steps > 1 && options->feeds.count == 0 && !run->clock.is_read)
        fputs("fragkit: warning: without --feed OUT=IN, every step computes the same\n", stderr);
    return true;
}

/* Files without names take the lone output, or else all the outputs in order. */
static Slot *output_for_file(const KernelCommand *run, size_t index)
{
    const Options *options = run->options;
    const Output *file = &options->outputs.items[index];
    if (file->name || run->output_count == 1)
        return find_output(run, file->name ? file->name : "out", "--out");
    bool in_order = options->outputs.count == run->output_count;
    for (size_t i = 0; i < options->outputs.count; i++)
        in_order = in_order && !options->outputs.items[i].name;
    if (in_order)
        return &run->outputs[index];
    fk_error_set(run->error, FK_ERROR_ARGUMENT, "--out %s: say which output, as NAME=%s",
                 file->path, file->path);
    return list_outputs(run);
}

/* Of frames, which may be billions, the first and the last stand for all. */
static bool check_file(const KernelCommand *run, const FileName *name, fk_shape shape)
{
    int last = count_frames(run->options) - 1;
    return check_destination(file_name_path(name, 0).text, shape, run->error) &&
           (!name->is_numbered ||
            check_destination(file_name_path(name, last).text, shape, run->error));
}

static bool plan_files(KernelCommand *run)
{
    run->saved = allocate(run->options->outputs.count, sizeof *run->saved);
    for (size_t i = 0; i < run->options->outputs.count; i++) {
        const FileName *name = &run->options->outputs.items[i].file;
        Slot *output = output_for_file(run, i);
        if (!output || !check_file(run, name, output->spec.shape))
            return false;
        output->wanted |= !name->is_numbered;
        output->has_frames |= name->is_numbered;
        run->saved[i] = &output->result;
    }
    return true;
}

/* Running ------------------------------------------------------------------------------------- */

static bool create_kernel(KernelCommand *run)
{
    const Options *options = run->options;
    const char **names = allocate(run->input_count, sizeof *names);
    for (size_t i = 0; i < run->input_count; i++)
        names[i] = run->inputs[i].name;
    fk_kernel_desc desc = {
        .source = run->program.source.text,
        .source_size = run->program.source.size,
        .name = run->program.source.name,
        .inputs = names_of(names, run->input_count),
        .preprocess = run->program.source.preprocess,
        .registry = run->program.registry,
        .safe = options->safe,
        .unchecked = options->unchecked,
        .check = options->check,
    };
    run->kernel = fk_kernel_create(run->device, &desc, run->error);
    free(names);
    for (size_t i = 0; i < options->settings.count; i++) {
        const Setting *setting = &options->settings.items[i];
        fk_kernel_set_numbers(run->kernel, setting->name, setting->numbers, setting->count,
                              run->error);
    }
    return !fk_has_failed(run->error);
}

static bool create_tensors(KernelCommand *run)
{
    size_t count = run->input_count + run->output_count;
    run->places = allocate(count, sizeof *run->places);
    for (size_t i = 0; i < count; i++) {
        Slot *slot = &run->slots[i];
        fk_tensor_desc desc = {
            .shape = slot->spec.shape,
            .dtype = slot->spec.dtype,
            .data = i < run->input_count ? run->options->inputs.items[i].tensor.data : NULL,
            .layout = slot->spec.layout,
            .storage = slot->spec.storage,
            .width = slot->spec.width,
            .height = slot->spec.height,
        };
        run->places[i] = slot->tensor = fk_tensor_create(run->device, &desc, run->error);
        if (!slot->tensor) {
            fk_error_append(run->error, "; that is %s '%s'",
                            i < run->input_count ? "input" : "output", slot->name);
            return false;
        }
    }
    return true;
}

/* What was written becomes an input, and the input that it replaces is written next. */
static void feed_back(const KernelCommand *run)
{
    for (size_t output = 0; output < run->output_count; output++) {
        fk_tensor **place = &run->places[run->input_count + output];
        fk_tensor *written = *place;
        for (size_t input = 0; input < run->input_count; input++) {
            if (run->inputs[input].fed_by == &run->outputs[output]) {
                *place = run->places[input];
                run->places[input] = written;
            }
        }
    }
}

/* What a kernel discards is zero, as in a single run, and not what an earlier step left there. */
static void clear_outputs(const KernelCommand *run)
{
    for (size_t i = 0; i < run->output_count; i++) {
        const fk_spec *spec = &run->outputs[i].spec;
        HostTensor zeros;
        if (host_tensor_create(&zeros, spec->shape, spec->dtype, run->error))
            fk_tensor_write(run->places[run->input_count + i], zeros.data,
                            host_tensor_bytes(&zeros), run->error);
        host_tensor_free(&zeros);
    }
}

/* Reads the outputs of a frame, or else those that are wanted at the end. */
static bool read_results(const KernelCommand *run, bool for_frame)
{
    for (size_t i = 0; i < run->output_count; i++) {
        Slot *output = &run->outputs[i];
        HostTensor *result = &output->result;
        if (!(for_frame ? output->has_frames : output->wanted))
            continue;
        if (result->data ||
            host_tensor_create(result, output->spec.shape, output->spec.dtype, run->error))
            fk_tensor_read(run->places[run->input_count + i], result->data,
                           host_tensor_bytes(result), run->error);
    }
    return !fk_has_failed(run->error);
}

static bool run_kernel(const KernelCommand *run)
{
    fk_run_desc desc = {
        .inputs = {run->input_count ? run->places : NULL, run->input_count},
        .outputs = {run->places + run->input_count, run->output_count},
        .output.shape = program_own_shape(run->shader, run->options),
    };
    return fk_kernel_run_into(run->kernel, &desc, run->error);
}

/* `step` counts from 0. */
static bool run_step(KernelCommand *run, int step)
{
    if (!saver_check_signals(&run->files.saver, run->error) ||
        !step_clock_set(&run->clock, run->kernel, step, run->error) || !run_kernel(run))
        return false;
    int every = run->options->every;
    if (!every || (step + 1) % every != 0)
        return true;
    /* Finishing brings out any fault so far, so no frame is saved that comes after one. */
    return fk_device_finish(run->device, run->error) && read_results(run, true) &&
           save_frame(&run->files, run->saved, step / every, run->error);
}

static bool run_steps(KernelCommand *run)
{
    int steps = run->options->steps, done = 0;
    Progress progress = progress_start(steps);
    while (done < steps && run_step(run, done)) {
        if (++done < steps)
            feed_back(run);
        if (done < steps && run->shader->discards && !run->options->unchecked)
            clear_outputs(run);
        /* Draws are queued, so the bar would otherwise run ahead of the work. */
        if (progress_is_due(&progress, done) && fk_device_finish(run->device, run->error))
            progress_draw(&progress, done);
    }
    progress_end(&progress);
    /* Only --check looks before each step. Otherwise a fault shows some time after its step. */
    fk_device_finish(run->device, run->error);
    if (steps > 1 && run->error->status == FK_ERROR_CHECK) {
        if (run->options->check)
            fk_error_append(run->error, "\nin step %d of %d", done + 1, steps);
        else
            fk_error_append(run->error, "\nin one of the %d steps; --check tells which", steps);
    }
    return !fk_has_failed(run->error);
}

/* Results ------------------------------------------------------------------------------------- */

static void print_stats(const fk_device *device)
{
    fk_device_stats stats = fk_device_get_stats(device);
    fprintf(stderr, "compiles: %zu\ndraws: %zu\ntextures: %zu\n", stats.compiles, stats.draws,
            stats.textures_created);
    fprintf(stderr, "bytes uploaded: %zu\nbytes read: %zu\n", stats.bytes_uploaded,
            stats.bytes_read);
    fprintf(stderr, "cache hits: %zu\ncache rejections: %zu\ncache stores: %zu\n", stats.cache_hits,
            stats.cache_rejections, stats.cache_stores);
}

static bool deliver(KernelCommand *run)
{
    if (run->options->stats)
        print_stats(run->device);
    if (run->options->outputs.count)
        return save_results(&run->files, run->saved, run->error);
    for (size_t i = 0; i < run->output_count; i++) {
        if (i)
            putchar('\n');
        host_tensor_print(&run->outputs[i].result, run->outputs[i].name);
    }
    return true;
}

static void release(KernelCommand *run)
{
    saver_drop(&run->files.saver);
    for (size_t i = 0; i < run->input_count + run->output_count; i++) {
        fk_tensor_destroy(run->slots[i].tensor);
        host_tensor_free(&run->slots[i].result);
    }
    fk_kernel_destroy(run->kernel);
    fk_device_destroy(run->device);
    fk_shader_destroy(run->shader);
    program_free(&run->program);
    free(run->slots);
    free(run->places);
    free(run->saved);
}

bool command_run(Options *options, fk_error *error)
{
    KernelCommand run = {.options = options, .error = error, .files.options = options};
    bool ok = program_load(&run.program, options, error) && load_inputs(&run) &&
              plan_tensors(&run) && plan_feeds(&run) && plan_files(&run) && create_kernel(&run) &&
              create_tensors(&run) && run_steps(&run) && read_results(&run, false) && deliver(&run);
    release(&run);
    return ok;
}
