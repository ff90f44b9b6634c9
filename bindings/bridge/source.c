/* A kernel's text and options, and generating its shader with no device. */
#include <stdio.h>
#include <string.h>

#include "kernel.h"

static void *room(fk_call *call, KernelText *text, size_t size)
{
    void *memory = fk_arena_take(&text->arena, size + 1);
    if (!memory)
        FAIL(call, FK_ERROR_MEMORY, "out of memory");
    return memory;
}

static const char *keep(fk_call *call, KernelText *text, const char *bytes, size_t size)
{
    char *copy = bytes ? room(call, text, size) : NULL;
    return copy ? memcpy(copy, bytes, size + 1) : NULL;
}

static const char *keep_name(fk_call *call, KernelText *text, const Item *item)
{
    return keep(call, text, item->name, strlen(item->name));
}

static const char *keep_text(fk_call *call, KernelText *text, const Item *item)
{
    if (item->kind != ITEM_TEXT)
        FAIL(call, FK_ERROR_ARGUMENT, "'%s' must be text", item->name);
    return keep(call, text, item->text, item->count);
}

/* The languages spell numbers themselves, since only they can tell 2.0 from 2. */
static const char *keep_define(fk_call *call, KernelText *text, const Item *item)
{
    const char *value = keep_text(call, text, item);
    size_t size = strlen(item->name) + 1 + item->count;
    char *define = value ? room(call, text, size) : NULL;
    if (define)
        snprintf(define, size + 1, "%s=%s", item->name, value);
    return define;
}

static fk_names keep_each(fk_call *call, KernelText *text, const char *group,
                          const char *(*keep_one)(fk_call *, KernelText *, const Item *))
{
    size_t count = fk_count_in(call, group), kept = 0;
    const char **items = count ? room(call, text, count * sizeof *items) : NULL;
    for (Item *item = NULL; items && (item = fk_next_in(call, group, item));)
        items[kept++] = keep_one(call, text, item);
    return (fk_names){items, kept};
}

static bool include(const char *path, const char *from, fk_text *out, void *user)
{
    (void)from;
    const KernelText *text = user;
    for (size_t i = 0; i < text->file_names.count; i++) {
        if (strcmp(text->file_names.items[i], path) == 0) {
            fk_text_append(out, text->file_texts.items[i], strlen(text->file_texts.items[i]));
            return true;
        }
    }
    return false;
}

void fk_read_kernel_text(fk_call *call, KernelText *text)
{
    const Item *source = fk_argument(call, "", "source", ITEM_TEXT);
    const char *name = fk_option_text(call, "name");
    if (!source)
        FAIL(call, FK_ERROR_ARGUMENT, "a kernel needs its source");
    text->arena.is_small = true;
    text->file_names = keep_each(call, text, "files", keep_name);
    text->file_texts = keep_each(call, text, "files", keep_text);
    text->desc = (fk_kernel_desc){.source = source ? keep_text(call, text, source) : NULL,
                                  .source_size = source ? source->count : 0,
                                  .name = keep(call, text, name, name ? strlen(name) : 0),
                                  .preprocess = {keep_each(call, text, "defines", keep_define),
                                                 keep_each(call, text, "includePaths", keep_text),
                                                 text->file_names.count ? include : NULL, text},
                                  .safe = fk_option_int(call, "safe"),
                                  .check = fk_option_int(call, "check"),
                                  .unchecked = fk_option_int(call, "unchecked"),
                                  .max_operations = fk_option_int(call, "maxOperations")};
}

void fk_give_reflection(fk_call *call, const fk_shader *shader)
{
    size_t size = shader ? fk_shader_json(shader, NULL, 0) + 1 : 0;
    char *json = shader ? fk_call_memory(call, size, 1) : NULL;
    if (json)
        fk_shader_json(shader, json, size);
    fk_give_text(call, "reflection", json);
}

static fk_spec spec_of(fk_call *call, const Item *input)
{
    return (fk_spec){
        .shape = fk_shape_of_item(call, input),
        .dtype = (fk_dtype)fk_argument_enum(call, "dtypes", input->name, fk_name_dtype),
        .layout = (fk_layout)fk_argument_enum(call, "layouts", input->name, fk_name_layout),
        .storage = (fk_storage)fk_argument_enum(call, "storages", input->name, fk_name_storage)};
}

OPERATION(generate, ANY_OBJECT)
{
    (void)self;
    KernelText text = {0};
    fk_read_kernel_text(call, &text);
    const fk_kernel_desc *kernel = &text.desc;
    fk_generate_desc desc = {
        .source = {kernel->source, kernel->source_size, kernel->name,
                   .preprocess = kernel->preprocess},
        .output = {.shape = fk_option_shape(call, "shape"),
                   .layout = (fk_layout)fk_argument_enum(call, "", "layout", fk_name_layout),
                   .storage = (fk_storage)fk_argument_enum(call, "", "storage", fk_name_storage)},
        .target = (fk_target)fk_argument_enum(call, "", "target", fk_name_target),
        .limits.renderer = fk_option_text(call, "renderer"),
        .safe = kernel->safe,
        .check = kernel->check,
        .minify = fk_option_int(call, "minify"),
        .uniform_sizes = fk_option_int(call, "uniformSizes"),
        .unchecked = kernel->unchecked,
        .max_operations = kernel->max_operations};
    fk_binding *inputs = fk_call_memory(call, fk_count_in(call, "inputs"), sizeof *inputs);
    for (Item *item = NULL; inputs && (item = fk_next_in(call, "inputs", item));)
        inputs[desc.input_count++] = (fk_binding){item->name, .spec = spec_of(call, item)};
    desc.inputs = desc.input_count ? inputs : NULL;
    fk_shader *shader = fk_call_is_ready(call) ? fk_generate(&desc, &call->error) : NULL;
    fk_give_reflection(call, shader);
    fk_shader_destroy(shader);
    fk_arena_free(&text.arena);
}
