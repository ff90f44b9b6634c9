/* Choosing the names in the shader. A name is kept if it can be, and else gets a number. */
#include "glsl/words.h"
#include "glsl/writer.h"

/* WebGL 1 allows 256 characters. */
enum { LONGEST_NAME = 200 };

static bool starts_with(const char *text, const char *prefix)
{
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

/* sampler2DMS, texture3DLod, dmat3x2: too many to list, and extensions add more. */
static bool is_in_family(const char *text)
{
    static const char *const families[] = {"sampler", "image", "texture", "shadow", "dmat"};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const char *stem = text + ((*text == 'i' || *text == 'u') && text[1] == *families[i]);
        if (!starts_with(stem, families[i]))
            continue;
        const char *rest = stem + strlen(families[i]);
        if ((rest[0] >= '1' && rest[0] <= '4' && (rest[1] == 'D' || rest[1] == 'x')) ||
            starts_with(rest, "Cube") || starts_with(rest, "Buffer"))
            return true;
    }
    return false;
}

static bool has_reserved_prefix(const char *text)
{
    return starts_with(text, "gl_") || starts_with(text, "GL_") || starts_with(text, "webgl_") ||
           starts_with(text, "_webgl_");
}

static bool is_writable(const Name *name)
{
    if (name->reserved & NEVER_WRITTEN)
        return false;
    if (name->length < 3)
        return name->text[0] != '_' || name->text[1] != '_';
    return name->length <= LONGEST_NAME && !has_reserved_prefix(name->text) &&
           !strstr(name->text, "__") && (name->length < 7 || !is_in_family(name->text));
}

/* The name, made harmless, with a number after it. */
static const Name *numbered(Writer *writer, const Name *name, int number)
{
    Text text = {.job = writer->job};
    if (has_reserved_prefix(name->text) || is_in_family(name->text) ||
        strcmp(name->text, "gl") == 0 || strcmp(name->text, "GL") == 0 ||
        strstr(name->text, "webgl"))
        fk_put_char(&text, 'x');
    for (const char *c = name->text; *c && text.size < LONGEST_NAME - 16; c++) {
        if (*c != '_' || !text.size || text.bytes[text.size - 1] != '_')
            fk_put_char(&text, *c);
    }
    fk_putf(&text, text.size && text.bytes[text.size - 1] == '_' ? "%d" : "_%d", number);
    return fk_intern(writer->module->names, text.bytes, text.size);
}

const Name *fk_claim_global_name(Writer *writer, const Name *wanted)
{
    const Name *name = wanted;
    if (fk_map_get(&writer->taken, name) || !is_writable(name)) {
        int *last = fk_map_get(&writer->suffixes, wanted);
        if (!last) {
            last = NEW(writer->job, int);
            *last = 1;
            fk_map_set(writer->job, &writer->suffixes, wanted, last);
        }
        do
            name = numbered(writer, wanted, ++*last);
        while (fk_map_get(&writer->taken, name));
    }
    fk_map_set(writer->job, &writer->taken, name, writer);
    return name;
}

const Name *fk_claim_local_name(Writer *writer, const Name *wanted)
{
    const Name *name = fk_claim_global_name(writer, wanted);
    PUSH(writer->job, writer->locals, name);
    return name;
}

void fk_release_local_names(Writer *writer, size_t count)
{
    while (writer->locals.count > count)
        fk_map_set(writer->job, &writer->taken, writer->locals.items[--writer->locals.count], NULL);
}

static bool has_field(const Struct *record, const Name *name)
{
    for (int i = 0; i < record->field_count; i++) {
        if (record->fields[i].name == name || record->fields[i].output_name == name)
            return true;
    }
    return false;
}

void fk_name_fields(Writer *writer, Struct *record)
{
    for (int i = 0, number = 1; i < record->field_count; i++) {
        const Name *name = record->fields[i].name;
        if (!is_writable(name)) {
            do
                name = numbered(writer, record->fields[i].name, ++number);
            while (has_field(record, name));
        }
        record->fields[i].output_name = name;
    }
}
