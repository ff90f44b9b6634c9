/* Operations on kernels.
 *
 * A kernel of the library's knows its inputs from the start, and keeps its uniforms from run to
 * run. Here both come with each run, so there is one of the library's for each list of names. */
#include "kernel.h"

#include <string.h>

#include "doubt.h"
#include "graph/build/types.h"
#include "runtime/kernel.h"
#include "tensor.h"

typedef struct NamedKernel {
    struct NamedKernel *next;
    fk_kernel *kernel;
    char names[]; /* as list_names writes them */
} NamedKernel;

typedef struct KernelObject {
    fk_object object;
    KernelText text;
    NamedKernel *kernels; /* the latest first */
} KernelObject;

static void drop_latest(KernelObject *kernel)
{
    NamedKernel *latest = kernel->kernels;
    kernel->kernels = latest->next;
    fk_kernel_destroy(latest->kernel);
    fk_release(NULL, latest);
}

static void destroy_kernel(fk_object *object)
{
    KernelObject *kernel = (KernelObject *)object;
    while (kernel->kernels)
        drop_latest(kernel);
    fk_arena_free(&kernel->text.arena);
}

OPERATION(kernel_create, OBJECT_DEVICE)
{
    fk_object *object =
        fk_object_new(call, OBJECT_KERNEL, self, sizeof(KernelObject), destroy_kernel);
    if (object)
        fk_read_kernel_text(call, &((KernelObject *)object)->text);
    fk_call_is_ready(call);
    fk_give_object(call, "kernel", object);
}

fk_kernel *fk_kernel_for_values(fk_call *call, const fk_object *kernel)
{
    fk_kernel_desc desc = ((const KernelObject *)kernel)->text.desc;
    const char **names = fk_call_memory(call, fk_count_in(call, "values"), sizeof *names);
    for (Item *item = NULL; names && (item = fk_next_in(call, "values", item));)
        if (item->kind != ITEM_NUMBERS)
            names[desc.inputs.count++] = item->name;
    desc.inputs.items = desc.inputs.count ? names : NULL;
    return fk_kernel_create(kernel->device, &desc, &call->error);
}

/* Each after a mark of whether it is an input. */
static const char *list_names(fk_call *call)
{
    size_t size = 0;
    EACH_IN (call, item, "values")
        size += strlen(item->name) + 1;
    char *names = fk_call_memory(call, size, 1), *end = names;
    for (Item *item = NULL; names && (item = fk_next_in(call, "values", item));) {
        *end++ = item->kind == ITEM_NUMBERS ? '=' : '(';
        end = (char *)memcpy(end, item->name, strlen(item->name)) + strlen(item->name);
    }
    return names;
}

/* NULL on failure. A new one is the latest. */
static fk_kernel *provide_kernel(fk_call *call, KernelObject *kernel)
{
    const char *names = list_names(call);
    for (const NamedKernel *known = kernel->kernels; names && known; known = known->next)
        if (strcmp(known->names, names) == 0)
            return known->kernel;
    NamedKernel *added =
        names ? fk_allocate_zeroed(NULL, 1, sizeof *added + strlen(names) + 1, &call->error) : NULL;
    if (!added)
        return NULL;
    *added = (NamedKernel){kernel->kernels, fk_kernel_for_values(call, &kernel->object)};
    memcpy(added->names, names, strlen(names) + 1);
    kernel->kernels = added;
    return added->kernel;
}

/* Running ------------------------------------------------------------------------------------ */

typedef struct BridgedRun {
    fk_kernel *kernel;
    fk_run_desc desc;
    fk_object **inputs; /* which it holds */
} BridgedRun;

static void take_values(fk_call *call, fk_object *device, BridgedRun *run)
{
    size_t most = fk_count_in(call, "values"), count = 0;
    fk_tensor **tensors = fk_call_memory(call, most, sizeof(fk_tensor *));
    run->inputs = fk_call_memory(call, most, sizeof(fk_object *));
    for (Item *item = NULL;
         !fk_has_failed(&call->error) && (item = fk_next_in(call, "values", item));) {
        if (item->kind == ITEM_NUMBERS) {
            fk_kernel_set_numbers(run->kernel, item->name, item->numbers, item->count,
                                  &call->error);
        } else if ((run->inputs[count] = fk_tensor_of_item(call, device, item))) {
            tensors[count] = run->inputs[count]->handle;
            run->desc.inputs = (fk_tensors){tensors, ++count};
        }
    }
}

static fk_tensors take_targets(fk_call *call, const fk_object *kernel)
{
    size_t most = fk_count_in(call, "into"), count = 0;
    fk_tensor **tensors = most ? fk_call_memory(call, most, sizeof(fk_tensor *)) : NULL;
    for (Item *item = NULL; tensors && (item = fk_next_in(call, "into", item));) {
        if (!fk_object_check(call, item->object, OBJECT_TENSOR, kernel))
            break;
        if (item->object->is_read_only)
            FAIL(call, FK_ERROR_ARGUMENT, "the output of a model or a graph cannot be written");
        tensors[count++] = item->object->handle;
    }
    return (fk_tensors){tensors, count};
}

/* That of the latest tensors which the kernel was given; NULL before the first. */
static const fk_shader *latest_reflection(const fk_kernel *kernel)
{
    const Specialisation *latest = kernel->specialisations.first;
    return latest ? &latest->planned.reflection : NULL;
}

static size_t latest_output_count(const fk_kernel *kernel)
{
    return latest_reflection(kernel) ? latest_reflection(kernel)->output_count : 1;
}

static fk_tensor **run_many(fk_call *call, const BridgedRun *run, size_t count)
{
    fk_tensor **outputs = fk_call_memory(call, count, sizeof(fk_tensor *));
    return fk_kernel_run_many(run->kernel, &run->desc, outputs, count, &call->error) ? outputs
                                                                                     : NULL;
}

/* fk_kernel_prepare would tell the outputs, but gives each shape a program of its own. So they are
 * taken to be as many as the last time; a run that finds otherwise fails before it writes any. */
static void run_into_new(fk_call *call, fk_object *self, const BridgedRun *run)
{
    size_t count = latest_output_count(run->kernel);
    fk_tensor **outputs = run_many(call, run, count);
    if (call->error.status == FK_ERROR_ARGUMENT && latest_output_count(run->kernel) != count) {
        call->error = (fk_error){0};
        count = latest_output_count(run->kernel);
        outputs = run_many(call, run, count);
    }
    for (size_t i = 0; outputs && i < count; i++) {
        fk_type type =
            fk_tensor_spec(outputs[i])->dtype == FK_INT32 ? FK_TYPE_INT32 : FK_TYPE_FLOAT32;
        fk_give_object(call, latest_reflection(run->kernel)->outputs[i].name,
                       fk_put_in_doubt(fk_tensor_object(call, self->parent, outputs[i], type)));
    }
}

static void run_into_targets(fk_call *call, const BridgedRun *run)
{
    if (!fk_kernel_run_into(run->kernel, &run->desc, &call->error))
        return;
    EACH_IN (call, item, "into") {
        if (!run->desc.at.count)
            fk_forget_doubt(item->object);
        fk_put_in_doubt(item->object);
    }
}

static void run_or_prepare(fk_call *call, fk_object *self, bool runs)
{
    KernelObject *kernel = (KernelObject *)self;
    const NamedKernel *latest = kernel->kernels;
    fk_shape at = fk_option_shape(call, "at");
    BridgedRun run = {provide_kernel(call, kernel),
                      .desc = {.outputs = take_targets(call, self),
                               .output = {.shape = fk_option_shape(call, "shape"),
                                          .layout = (fk_layout)fk_argument_enum(call, "", "layout",
                                                                                fk_name_layout),
                                          .storage = (fk_storage)fk_argument_enum(
                                              call, "", "storage", fk_name_storage)},
                               .at = {at.dims, at.rank}}};
    take_values(call, self->parent, &run);
    if (fk_call_is_ready(call)) {
        if (!runs)
            fk_give_reflection(call, fk_kernel_prepare(run.kernel, &run.desc, &call->error));
        else if (run.desc.outputs.count)
            run_into_targets(call, &run);
        else
            run_into_new(call, self, &run);
    }
    for (size_t i = 0; i < run.desc.inputs.count; i++)
        fk_object_release(run.inputs[i]);
    /* Or else each slip in a name would be kept. */
    if (fk_has_failed(&call->error) && kernel->kernels != latest)
        drop_latest(kernel);
}

OPERATION(kernel_run, OBJECT_KERNEL)
{
    run_or_prepare(call, self, true);
}

OPERATION(kernel_prepare, OBJECT_KERNEL)
{
    run_or_prepare(call, self, false);
}
