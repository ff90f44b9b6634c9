/* Parses the values of options: counts, numbers, names from a list, and SPECs. */
#include "values.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

/* A piece of an argument, between separators. */
typedef struct Word {
    const char *text;
    int size;
} Word;

static Word word_until(const char *text, const char *separators)
{
    return (Word){text, (int)strcspn(text, separators)};
}

static Word trim(Word word)
{
    while (word.size && *word.text == ' ')
        word = (Word){word.text + 1, word.size - 1};
    while (word.size && word.text[word.size - 1] == ' ')
        word.size--;
    return word;
}

static bool is_word(Word word, const char *text)
{
    return strncmp(word.text, text, (size_t)word.size) == 0 && text[word.size] == '\0';
}

static bool expected(const char *what, Word word, fk_error *error)
{
    return fk_error_set(error, FK_ERROR_ARGUMENT, "expected %s, not '%.*s'", what, word.size,
                        word.text);
}

/* Numbers ------------------------------------------------------------------------------------- */

static bool read_natural(Word word, int *result)
{
    if (!word.size || !isdigit((unsigned char)*word.text))
        return false;
    char *end;
    long long value = strtoll(word.text, &end, 10);
    if (end != word.text + word.size || value > INT_MAX)
        return false;
    *result = (int)value;
    return true;
}

bool parse_count(const char *text, int *count, fk_error *error)
{
    Word word = word_until(text, "");
    return (read_natural(word, count) && *count > 0) ||
           expected("a whole number from 1 to 2147483647", word, error);
}

static bool read_number(Word word, double *number)
{
    *number = is_word(word, "true");
    if (is_word(word, "true") || is_word(word, "false"))
        return true;
    char *end;
    errno = 0;
    *number = strtod(word.text, &end);
    return word.size && end == word.text + word.size && !(errno == ERANGE && isinf(*number));
}

bool parse_numbers(const char *text, Setting *setting, fk_error *error)
{
    setting->numbers = allocate(strlen(text) / 2 + 1, sizeof(double));
    do {
        Word word = word_until(text, ",");
        if (!read_number(trim(word), &setting->numbers[setting->count++]))
            return expected("a number, true or false", word, error);
        text += word.size;
    } while (*text++ == ',');
    return true;
}

/* Attributes ---------------------------------------------------------------------------------- */

/* Exactly, which a double cannot do for all of them. */
static bool read_integer(Word word, int64_t *integer)
{
    *integer = is_word(word, "true");
    if (is_word(word, "true") || is_word(word, "false"))
        return true;
    char *end;
    errno = 0;
    *integer = strtoll(word.text, &end, 10);
    return end == word.text + word.size && errno != ERANGE;
}

static bool parse_list(Word list, fk_attribute *attribute, fk_error *error)
{
    int64_t *ints = allocate((size_t)list.size + 1, sizeof *ints);
    float *floats = allocate((size_t)list.size + 1, sizeof *floats);
    bool ok = true, whole = true;
    const char *end = list.text + list.size;
    for (const char *at = list.text; ok && list.size && at <= end; attribute->count++) {
        Word word = word_until(at, ",");
        if (word.size > end - at)
            word.size = (int)(end - at);
        double number;
        ok = (read_number(trim(word), &number) && (isinf(number) || !isinf((float)number))) ||
             expected("a float32, an integer, true or false", word, error);
        floats[attribute->count] = (float)number;
        whole = whole && read_integer(trim(word), &ints[attribute->count]);
        at += word.size + 1;
    }
    /* An empty list has no pointer. */
    bool keeps_ints = whole && attribute->count;
    attribute->ints = keeps_ints ? ints : NULL;
    attribute->floats = whole ? NULL : floats;
    free(keeps_ints ? NULL : ints);
    free(whole ? floats : NULL);
    return ok;
}

bool parse_attribute(const char *text, fk_attribute *attribute, fk_error *error)
{
    Word all = trim(word_until(text, ""));
    double first;
    if (isalpha((unsigned char)*all.text) && !read_number(trim(word_until(text, ",")), &first)) {
        attribute->text = text;
        return true;
    }
    if (all.size >= 2 && *all.text == '[' && all.text[all.size - 1] == ']')
        all = trim((Word){all.text + 1, all.size - 2});
    return parse_list(all, attribute, error);
}

/* Names from a list --------------------------------------------------------------------------- */

/* The name of each value from 0, and then NULL. */
typedef const char *Names(int value);

static const char *targets(int value)
{
    return fk_target_name((fk_target)value);
}

static const char *dtypes(int value)
{
    return fk_dtype_name((fk_dtype)value);
}

static const char *layouts(int value)
{
    return fk_layout_name((fk_layout)value);
}

static const char *storages(int value)
{
    return fk_storage_name((fk_storage)value);
}

/* -1 if the word is not among them. */
static int find_name(Names *names, Word word)
{
    for (int value = 0; names(value); value++)
        if (is_word(word, names(value)))
            return value;
    return -1;
}

static void list_names(Names *names, fk_error *error)
{
    for (int value = 0; names(value); value++)
        fk_error_append(error, "%s%s",
                        !value             ? ""
                        : names(value + 1) ? ", "
                                           : " or ",
                        names(value));
}

/* 0 on failure. */
static int choose(Names *names, const char *text, fk_error *error)
{
    int value = find_name(names, word_until(text, ""));
    if (value >= 0)
        return value;
    fk_error_set(error, FK_ERROR_ARGUMENT, "expected ");
    list_names(names, error);
    return 0;
}

bool parse_target(const char *text, fk_target *target, fk_error *error)
{
    *target = (fk_target)choose(targets, text, error);
    return !fk_has_failed(error);
}

bool parse_layout(const char *text, fk_layout *layout, fk_error *error)
{
    *layout = (fk_layout)choose(layouts, text, error);
    return !fk_has_failed(error);
}

bool parse_storage(const char *text, fk_storage *storage, fk_error *error)
{
    *storage = (fk_storage)choose(storages, text, error);
    return !fk_has_failed(error);
}

/* SPECs --------------------------------------------------------------------------------------- */

typedef enum SpecField { NO_FIELD, DTYPE, LAYOUT, STORAGE, TEXTURE_SIZE, EXTERNAL, AUTO } SpecField;

static bool read_texture_size(Word word, fk_spec *spec)
{
    Word width = word_until(word.text, "x:");
    return width.size < word.size && read_natural(width, &spec->width) &&
           read_natural(word_until(word.text + width.size + 1, ":"), &spec->height) &&
           spec->width > 0 && spec->height > 0;
}

static SpecField read_field(Word word, fk_spec *spec)
{
    int dtype = find_name(dtypes, word);
    int layout = find_name(layouts, word);
    int storage = find_name(storages, word);
    if (is_word(word, "auto"))
        return AUTO;
    if (dtype >= 0) {
        spec->dtype = (fk_dtype)dtype;
        return DTYPE;
    }
    if (layout >= 0) {
        spec->layout = (fk_layout)layout;
        return LAYOUT;
    }
    if (storage >= 0) {
        spec->storage = (fk_storage)storage;
        return STORAGE;
    }
    if (is_word(word, "external")) {
        spec->external = true;
        return EXTERNAL;
    }
    return read_texture_size(word, spec) ? TEXTURE_SIZE : NO_FIELD;
}

static bool parse_fields(const char *text, fk_spec *spec, fk_error *error)
{
    bool seen[AUTO + 1] = {false};
    while (*text == ':') {
        Word word = word_until(text + 1, ":");
        SpecField field = read_field(word, spec);
        if (field == NO_FIELD) {
            expected("int32, a layout, a storage, WxH or external", word, error);
            fk_error_append(error, "\na layout is ");
            list_names(layouts, error);
            fk_error_append(error, "\na storage is ");
            list_names(storages, error);
            return false;
        }
        if (seen[field] && field != AUTO)
            return fk_error_set(error, FK_ERROR_ARGUMENT, "'%.*s' is the second of its kind",
                                word.size, word.text);
        seen[field] = true;
        text = word.text + word.size;
    }
    return true;
}

bool parse_spec(const char *text, Spec *spec, fk_error *error)
{
    spec->fields = (fk_spec){.shape = {spec->dims, 0}};
    fk_shape *shape = &spec->fields.shape;
    for (bool more = *text && *text != ':'; more; text += more) {
        if (shape->rank == FK_MAX_RANK)
            return fk_error_set(error, FK_ERROR_ARGUMENT, "a shape has at most %d sizes",
                                FK_MAX_RANK);
        Word word = word_until(text, ",:");
        if (!read_natural(trim(word), &spec->dims[shape->rank++]))
            return expected("sizes from 0 to 2147483647 with commas between", word, error);
        text += word.size;
        more = *text == ',';
    }
    return parse_fields(text, &spec->fields, error);
}
