/* Tensors spelled out as nested lists: 3, [], [[1,2],[3,4.5]], [nan,-inf], [1,2]:int32; and
 * zeros:2,3. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats.h"

enum { UNKNOWN = -1 };

typedef struct LiteralReader {
    const char *text, *at;
    fk_dtype dtype;
    bool wide; /* the elements are int64_t */
    int rank;  /* UNKNOWN until the first number or empty list */
    int dims[FK_MAX_RANK];
    Bytes elements;
    fk_error *error;
} LiteralReader;

static const char ZEROS[] = "zeros:";

bool is_zeros_literal(const char *text)
{
    text += strspn(text, " \t\r\n");
    return strncmp(text, ZEROS, strlen(ZEROS)) == 0 && file_format_for(text) == FILE_UNKNOWN;
}

bool is_tensor_literal(const char *text)
{
    text += strspn(text, " \t\r\n");
    char *end;
    (void)strtod(text, &end);
    bool is_number = end != text && (*end == '\0' || *end == ':' || *end == ',');
    /* "[1] copy.npy" and "12:30.png" are files. */
    return is_zeros_literal(text) ||
           ((*text == '[' || is_number) && file_format_for(text) == FILE_UNKNOWN);
}

static bool fail(const LiteralReader *parser, const char *reason)
{
    return fk_error_set(parser->error, FK_ERROR_ARGUMENT, "%s at character %td of '%s'", reason,
                        parser->at - parser->text + 1, parser->text);
}

static bool accept(LiteralReader *parser, const char *word)
{
    while (isspace((unsigned char)*parser->at))
        parser->at++;
    size_t size = strlen(word);
    bool found = strncmp(parser->at, word, size) == 0;
    if (found)
        parser->at += size;
    return found;
}

static bool append(LiteralReader *parser, const void *element)
{
    size_t size = parser->wide ? sizeof(int64_t) : sizeof(float);
    char *space = bytes_extend(&parser->elements, size);
    if (!space)
        return fk_error_set(parser->error, FK_ERROR_MEMORY, "out of memory for a literal");
    memcpy(space, element, size);
    return true;
}

static bool parse_wide_integer(LiteralReader *parser)
{
    char *end;
    errno = 0;
    int64_t value = strtoll(parser->at, &end, 10);
    if (end == parser->at || errno == ERANGE)
        return fail(parser, "expected a 64-bit integer");
    parser->at = end;
    return append(parser, &value);
}

static bool parse_number(LiteralReader *parser)
{
    if (parser->wide)
        return parse_wide_integer(parser);
    char *end;
    errno = 0;
    double exact = strtod(parser->at, &end);
    if (end == parser->at)
        return fail(parser, "expected a number");
    bool ok;
    if (parser->dtype == FK_INT32) {
        bool fits = exact >= INT32_MIN && exact <= INT32_MAX && exact == floor(exact);
        ok = fits ? append(parser, &(int32_t){(int32_t)exact})
                  : fail(parser, "the number is no int32");
    } else {
        float value = strtof(parser->at, NULL);
        ok = isinf(value) && errno == ERANGE ? fail(parser, "the number is too large for float32")
                                             : append(parser, &value);
    }
    parser->at = end;
    return ok;
}

/* The first of its kind sets a size or the rank; all others must agree. */
static bool settle(const LiteralReader *parser, int *known, int value, const char *complaint)
{
    if (*known == UNKNOWN)
        *known = value;
    return *known == value || fail(parser, complaint);
}

static bool parse_value(LiteralReader *parser, int depth)
{
    static const char uneven_depth[] = "lists and numbers are mixed";
    if (!accept(parser, "["))
        return settle(parser, &parser->rank, depth, uneven_depth) && parse_number(parser);
    if (depth == FK_MAX_RANK)
        return fail(parser, "the rank passes 8");

    int length = 0;
    for (bool separated = true; !accept(parser, "]"); length++) {
        if (!separated)
            return fail(parser, "expected ',' or ']'");
        if (!parse_value(parser, depth + 1))
            return false;
        separated = accept(parser, ",");
    }
    if (length == 0 && !settle(parser, &parser->rank, depth + 1, uneven_depth))
        return false;
    return settle(parser, &parser->dims[depth], length, "the rows differ in length");
}

/* As in a SPEC, no sizes mean a scalar. */
static bool parse_sizes(LiteralReader *parser)
{
    parser->rank = 0;
    for (bool more = *parser->at && *parser->at != ':'; more; more = accept(parser, ",")) {
        if (parser->rank == FK_MAX_RANK)
            return fail(parser, "the rank passes 8");
        char *end;
        long long size = strtoll(parser->at, &end, 10);
        if (end == parser->at || size < 0 || size > INT32_MAX)
            return fail(parser, "expected a size from 0 to 2147483647");
        parser->dims[parser->rank++] = (int)size;
        parser->at = end;
    }
    return true;
}

static bool parse_end(LiteralReader *parser)
{
    if (!parser->wide && accept(parser, ":") && !accept(parser, "int32") &&
        !accept(parser, "float32"))
        return fail(parser, "expected int32 or float32");
    if (accept(parser, ","))
        return fail(parser, "several numbers need brackets around them");
    return *parser->at == '\0' || fail(parser, "expected the end");
}

/* Makes the tensor, and leaves its elements in the parser. */
static bool parse(LiteralReader *parser, HostTensor *tensor)
{
    *tensor = (HostTensor){0};
    parser->at = parser->text;
    parser->rank = UNKNOWN;
    for (int axis = 0; axis < FK_MAX_RANK; axis++)
        parser->dims[axis] = UNKNOWN;
    return (accept(parser, ZEROS) ? parse_sizes(parser) : parse_value(parser, 0)) &&
           parse_end(parser) &&
           host_tensor_create(tensor, (fk_shape){parser->dims, parser->rank}, parser->dtype,
                              parser->error);
}

bool host_tensor_parse(HostTensor *tensor, const char *text, fk_error *error)
{
    LiteralReader parser = {
        .text = text, .dtype = strstr(text, "int32") ? FK_INT32 : FK_FLOAT32, .error = error};
    bool ok = parse(&parser, tensor);
    if (ok && parser.elements.size)
        memcpy(tensor->data, parser.elements.data, parser.elements.size);
    free(parser.elements.data);
    return ok;
}

bool host_tensor_parse_integers(HostTensor *tensor, const char *text, fk_error *error)
{
    LiteralReader parser = {.text = text, .dtype = FK_INT32, .wide = true, .error = error};
    bool ok = parse(&parser, tensor);
    tensor->is_int64 = ok;
    const int64_t *elements = (const void *)parser.elements.data;
    for (size_t i = 0; ok && i < parser.elements.size / sizeof *elements; i++)
        ok = host_tensor_set_integer(tensor, i, elements[i], error);
    free(parser.elements.data);
    if (!ok)
        host_tensor_free(tensor);
    return ok;
}
