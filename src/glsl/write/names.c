/* Choosing the names in the shader. A name is kept if it can be, and else gets a number. A
 * minified shader keeps only those of its interface, and takes the others from a, b, c... */
#include "glsl/tree/words.h"
#include "glsl/write/writer.h"

/* WebGL 1 allows 256 characters. */
enum { LONGEST_NAME = 200 };

/* Locals are mentioned most, so globals leave them this many of the shortest names. */
enum { NAMES_KEPT_FOR_LOCALS = 26 };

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

static const Name *claim_readable_name(Writer *writer, const Name *wanted)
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

/* Counts through all names without an underscore, the shortest first. */
static const Name *name_number(Names *names, size_t number)
{
    static const char symbols[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    enum { LETTERS = 52, SYMBOLS = sizeof symbols - 1 };
    char text[16] = {symbols[number % LETTERS]};
    size_t length = 1;
    for (number /= LETTERS; number > 0; number = (number - 1) / SYMBOLS)
        text[length++] = symbols[(number - 1) % SYMBOLS];
    return fk_intern(names, text, length);
}

/* One that nothing has had, even in a scope that has ended: a struct is named late but declared
 * early, and glslang misreads a variable that has the name of a type. */
static const Name *new_short_name(Writer *writer)
{
    const Name *name;
    do
        name = name_number(writer->module->names, writer->short_names_tried++);
    while (fk_map_get(&writer->taken, name) || !is_writable(name));
    return name;
}

static const Name *slot_name(Writer *writer, size_t slot)
{
    while (writer->slots.count <= slot) {
        const Name *name = new_short_name(writer);
        PUSH(writer->job, writer->slots, name);
    }
    return writer->slots.items[slot];
}

const Name *fk_claim_interface_name(Writer *writer, const Name *wanted)
{
    return claim_readable_name(writer, wanted);
}

const Name *fk_claim_global_name(Writer *writer, const Name *wanted)
{
    if (!writer->minify)
        return claim_readable_name(writer, wanted);
    slot_name(writer, NAMES_KEPT_FOR_LOCALS - 1);
    return new_short_name(writer);
}

const Name *fk_claim_local_name(Writer *writer, const Name *wanted)
{
    const Name *name = writer->minify ? slot_name(writer, writer->locals.count)
                                      : claim_readable_name(writer, wanted);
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

static void name_fields_readably(Writer *writer, Struct *record)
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

void fk_name_fields(Writer *writer, Struct *record)
{
    if (record->fields[0].output_name)
        return;
    if (!writer->minify) {
        name_fields_readably(writer, record);
        return;
    }
    for (int i = 0; i < record->field_count; i++)
        record->fields[i].output_name = slot_name(writer, (size_t)i);
}

void fk_name_interface_fields(Writer *writer, const Type *type)
{
    type = fk_without_array(type);
    if (type->base != BASE_STRUCT || type->record->fields[0].output_name)
        return;
    name_fields_readably(writer, type->record);
    for (int i = 0; i < type->record->field_count; i++)
        fk_name_interface_fields(writer, type->record->fields[i].type);
}
