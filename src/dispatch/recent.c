#include "dispatch/recent.h"

#include <string.h>

#include "base/memory.h"
#include "generate/checker.h"

typedef struct RecentShader {
    fk_shader *shader;
    size_t key_size;
    unsigned char key[];
} RecentShader;

/* Keys --------------------------------------------------------------------------------------- */

static void put_bytes(RecentKey *key, const void *bytes, size_t size)
{
    if (size && key->size + size <= sizeof key->bytes)
        memcpy(key->bytes + key->size, bytes, size);
    key->size += size;
}

#define PUT_INTS(key, ...) put_bytes(key, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__}))

static void put_string(RecentKey *key, const char *string)
{
    size_t length = string ? strlen(string) : 0;
    PUT_INTS(key, string ? (int)length : -1);
    put_bytes(key, string, length);
}

static void put_axes(RecentKey *key, const int *axes, int rank)
{
    PUT_INTS(key, rank, axes != NULL);
    put_bytes(key, axes, axes ? (size_t)rank * sizeof *axes : 0);
}

static void put_spec(RecentKey *key, const fk_spec *spec)
{
    put_axes(key, spec->shape.dims, spec->shape.rank);
    PUT_INTS(key, spec->dtype, spec->layout, spec->storage, spec->width, spec->height, spec->format,
             spec->external);
}

static void put_bindings(RecentKey *key, const fk_binding *bindings, size_t count)
{
    PUT_INTS(key, (int)count);
    for (size_t i = 0; i < count; i++) {
        const fk_view *view = &bindings[i].view;
        put_string(key, bindings[i].name);
        put_string(key, bindings[i].stage);
        put_spec(key, &bindings[i].spec);
        put_axes(key, view->shape.dims, view->shape.rank);
        put_axes(key, view->strides, view->shape.rank);
        PUT_INTS(key, view->offset);
    }
}

/* What an operator gives its kernel to include is a string. */
static bool put_source(RecentKey *key, const fk_source *source)
{
    fk_names defines = source->preprocess.defines;
    put_bytes(key, (const void *)&source->text, sizeof source->text);
    put_string(key, source->preprocess.user);
    PUT_INTS(key, source->unchecked, (int)defines.count);
    for (size_t i = 0; i < defines.count; i++)
        put_string(key, defines.items[i]);
    return source->built_ins_only && !source->phase_ && !source->parameter_count;
}

static void put_settings(RecentKey *key, const fk_generate_desc *desc)
{
    const fk_limits *limits = &desc->limits;
    PUT_INTS(key, desc->target, desc->passes, desc->safe, desc->check, desc->minify,
             desc->uniform_sizes, desc->unchecked, desc->max_operations);
    PUT_INTS(key, limits->texture_size, limits->inputs, limits->outputs, limits->loop_iterations,
             limits->int_bits, limits->no_float_textures, limits->narrow_textures,
             limits->rearranges_floats, limits->pictures, limits->no_blending);
    put_string(key, limits->renderer);
}

bool fk_recent_key(RecentKey *key, const fk_generate_desc *desc, unsigned restraints)
{
    key->size = 0;
    PUT_INTS(key, (int)restraints, (int)desc->stage_count, (int)desc->output_count);
    bool has_key = put_source(key, &desc->source);
    put_bindings(key, desc->inputs, desc->input_count);
    for (size_t i = 0; i < desc->stage_count; i++) {
        const fk_stage *stage = &desc->stages[i];
        put_string(key, stage->name);
        has_key &= put_source(key, &stage->source);
        put_bindings(key, stage->inputs, stage->input_count);
        put_axes(key, stage->shape.dims, stage->shape.rank);
    }
    put_spec(key, &desc->output);
    for (size_t i = 0; i < desc->output_count; i++)
        put_spec(key, &desc->outputs[i]);
    put_settings(key, desc);
    return has_key && key->size <= sizeof key->bytes;
}

/* Shaders ------------------------------------------------------------------------------------ */

/* Over whatever is at that place. */
static void move_to_front(RecentShaders *recent, RecentShader *item, size_t place)
{
    for (; place > 0; place--)
        recent->items[place] = recent->items[place - 1];
    recent->items[0] = item;
}

static void drop(RecentShader *item, const fk_allocator *allocator)
{
    if (item)
        fk_shader_destroy(item->shader);
    fk_release(allocator, item);
}

fk_shader *fk_recent_find(RecentShaders *recent, const RecentKey *key)
{
    for (size_t i = 0; i < RECENT_SHADERS && recent->items[i]; i++) {
        RecentShader *item = recent->items[i];
        if (item->key_size == key->size && memcmp(item->key, key->bytes, key->size) == 0) {
            move_to_front(recent, item, i);
            return fk_shader_retain(item->shader);
        }
    }
    return NULL;
}

bool fk_recent_add(RecentShaders *recent, const RecentKey *key, fk_shader *shader,
                   const fk_allocator *allocator, fk_error *error)
{
    RecentShader *item = fk_allocate_zeroed(allocator, 1, sizeof *item + key->size, error);
    if (!item)
        return false;
    item->shader = fk_shader_retain(shader);
    item->key_size = key->size;
    memcpy(item->key, key->bytes, key->size);
    drop(recent->items[RECENT_SHADERS - 1], allocator);
    move_to_front(recent, item, RECENT_SHADERS - 1);
    return true;
}

void fk_recent_free(RecentShaders *recent, const fk_allocator *allocator)
{
    for (size_t i = 0; i < RECENT_SHADERS; i++)
        drop(recent->items[i], allocator);
}
