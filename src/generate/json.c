/* A shader and its reflection as JSON, for runtimes other than ours. docs/command-line.md describes
 * the format. A change that could break a reader raises FORMAT_VERSION; a new member does not. */
#include <math.h>
#include <stdio.h>

#include <fragkit/generate.h>

#include "generate/traits.h"
#include "glsl/tree/number.h"
#include "glsl/tree/type.h"

enum { FORMAT_VERSION = 1 };

typedef struct Json {
    char *buffer;
    size_t size;
    size_t length; /* of the whole, which may be more than fits */
    int depth;
    bool is_empty; /* the innermost open object or array has no member yet */
} Json;

/* Syntax -------------------------------------------------------------------------------------- */

static void put_char(Json *json, char character)
{
    if (json->length + 1 < json->size)
        json->buffer[json->length] = character;
    json->length++;
}

static void put(Json *json, const char *text)
{
    while (*text)
        put_char(json, *text++);
}

static void put_int(Json *json, int value)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%d", value);
    put(json, digits);
}

static void put_string(Json *json, const char *text)
{
    put_char(json, '"');
    for (; *text; text++) {
        if (*text == '\n') {
            put(json, "\\n");
        } else if ((unsigned char)*text < ' ') {
            char escape[8];
            snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*text);
            put(json, escape);
        } else {
            if (*text == '"' || *text == '\\')
                put_char(json, '\\');
            put_char(json, *text);
        }
    }
    put_char(json, '"');
}

static void new_line(Json *json)
{
    put_char(json, '\n');
    for (int i = 0; i < json->depth; i++)
        put(json, "  ");
}

/* Starts a member of an object, or with a NULL key an item of an array. */
static void start(Json *json, const char *key)
{
    if (!json->is_empty)
        put_char(json, ',');
    json->is_empty = false;
    if (json->depth)
        new_line(json);
    if (key) {
        put_string(json, key);
        put(json, ": ");
    }
}

static void begin(Json *json, const char *key, char bracket)
{
    start(json, key);
    put_char(json, bracket);
    json->depth++;
    json->is_empty = true;
}

static void end(Json *json, char bracket)
{
    json->depth--;
    if (!json->is_empty)
        new_line(json);
    put_char(json, bracket);
    json->is_empty = false;
}

static void add_literal(Json *json, const char *key, const char *literal)
{
    start(json, key);
    put(json, literal);
}

static void add_bool(Json *json, const char *key, bool value)
{
    add_literal(json, key, value ? "true" : "false");
}

/* NULL becomes null. */
static void add_string(Json *json, const char *key, const char *text)
{
    start(json, key);
    if (text)
        put_string(json, text);
    else
        put(json, "null");
}

static void add_int(Json *json, const char *key, int value)
{
    start(json, key);
    put_int(json, value);
}

static void add_ints(Json *json, const char *key, const int *values, int count)
{
    add_literal(json, key, "[");
    for (int i = 0; i < count; i++) {
        put(json, i ? ", " : "");
        put_int(json, values[i]);
    }
    put_char(json, ']');
}

/* Reflection ---------------------------------------------------------------------------------- */

/* The arguments of glTexImage2D. */
typedef struct GlFormat {
    const char *internal_format, *format, *type;
} GlFormat;

static GlFormat gl_format(fk_format format, fk_target target)
{
    static const GlFormat sized[] = {
        [FK_FORMAT_R32F] = {"GL_R32F", "GL_RED", "GL_FLOAT"},
        [FK_FORMAT_RGBA32F] = {"GL_RGBA32F", "GL_RGBA", "GL_FLOAT"},
        [FK_FORMAT_R16F] = {"GL_R16F", "GL_RED", "GL_HALF_FLOAT"},
        [FK_FORMAT_RGBA16F] = {"GL_RGBA16F", "GL_RGBA", "GL_HALF_FLOAT"},
        [FK_FORMAT_R32I] = {"GL_R32I", "GL_RED_INTEGER", "GL_INT"},
        [FK_FORMAT_RGBA32I] = {"GL_RGBA32I", "GL_RGBA_INTEGER", "GL_INT"},
        [FK_FORMAT_RGBA8] = {"GL_RGBA8", "GL_RGBA", "GL_UNSIGNED_BYTE"},
    };
    GlFormat result = sized[format];
    if (target == FK_TARGET_ES100) {
        /* ES 2.0 has no sized formats, and its half floats have a number of their own. */
        result.internal_format = result.format;
        if (format == FK_FORMAT_RGBA16F)
            result.type = "GL_HALF_FLOAT_OES";
    }
    return result;
}

static void add_tensor(Json *json, const fk_spec *spec, fk_target target)
{
    add_ints(json, "shape", spec->shape.dims, spec->shape.rank);
    add_string(json, "dtype", fk_dtype_name(spec->dtype));
    add_string(json, "layout", fk_layout_name(spec->layout));
    add_string(json, "storage", fk_storage_name(spec->storage));

    GlFormat format = gl_format(spec->format, target);
    begin(json, "texture", '{');
    add_string(json, "target", spec->external ? "GL_TEXTURE_EXTERNAL_OES" : "GL_TEXTURE_2D");
    add_int(json, "width", spec->width);
    add_int(json, "height", spec->height);
    add_string(json, "internal_format", format.internal_format);
    add_string(json, "format", format.format);
    add_string(json, "type", format.type);
    end(json, '}');
}

static void add_sampler(Json *json, const fk_shader_input *input, fk_target target)
{
    begin(json, NULL, '{');
    add_string(json, "name", input->name);
    add_string(json, "uniform", input->uniform);
    add_tensor(json, &input->spec, target);
    begin(json, "sampling", '{');
    add_string(json, "min_filter", "GL_NEAREST");
    add_string(json, "mag_filter", "GL_NEAREST");
    add_string(json, "wrap_s", "GL_CLAMP_TO_EDGE");
    add_string(json, "wrap_t", "GL_CLAMP_TO_EDGE");
    end(json, '}');
    end(json, '}');
}

static void add_output(Json *json, const fk_shader_output *output, fk_target target)
{
    begin(json, NULL, '{');
    add_string(json, "name", output->name);
    add_int(json, "draw", output->draw);
    add_int(json, "attachment", output->attachment);
    add_tensor(json, &output->spec, target);
    end(json, '}');
}

/* JSON has no infinity, but its readers make one of a number that is too large. */
static void put_number(Json *json, fk_scalar scalar, double number)
{
    char digits[64];
    Text text = {.bytes = digits, .capacity = sizeof digits};
    if (scalar != FK_FLOAT)
        fk_put_int(&text, (long long)number);
    else if (isfinite(number))
        fk_put_float(&text, (float)number);
    else
        fk_put(&text, isnan(number) ? "null" : number > 0 ? "1e999" : "-1e999");
    put(json, fk_text_string(&text));
}

static void add_defaults(Json *json, const fk_shader_parameter *uniform)
{
    add_literal(json, "default", uniform->defaults ? "[" : "null");
    if (!uniform->defaults)
        return;
    for (size_t i = 0; i < fk_scalar_count(&uniform->parameter); i++) {
        put(json, i ? ", " : "");
        put_number(json, uniform->parameter.scalar, uniform->defaults[i]);
    }
    put_char(json, ']');
}

static void add_uniform(Json *json, const fk_shader_parameter *uniform)
{
    const fk_parameter *parameter = &uniform->parameter;
    int column = parameter->columns ? parameter->columns - 1 : 0;
    int row = parameter->rows ? parameter->rows - 1 : 0;
    begin(json, NULL, '{');
    add_string(json, "name", parameter->name);
    add_string(json, "uniform", uniform->uniform);
    add_string(json, "type", fk_numeric_types[parameter->scalar][column][row].spelling);
    add_int(json, "array_length", parameter->array_length);
    add_defaults(json, uniform);
    end(json, '}');
}

static void add_drawing(Json *json, const fk_shader *shader)
{
    begin(json, "attribute", '{');
    add_string(json, "name", shader->attribute);
    add_string(json, "type", "vec2");
    add_literal(json, "vertices", "[[-1, -1], [1, -1], [-1, 1], [1, 1]]");
    add_string(json, "primitive", "GL_TRIANGLE_STRIP");
    end(json, '}');

    const fk_spec *output = &shader->outputs[0].spec;
    add_ints(json, "viewport", (int[]){0, 0, output->width, output->height}, 4);
    begin(json, "draws", '{');
    add_int(json, "count", shader->draw_count);
    add_string(json, "uniform", shader->draw_uniform);
    end(json, '}');
    begin(json, "sizes", '{');
    add_string(json, "uniform", shader->size_uniform);
    add_ints(json, "values", shader->sizes, (int)shader->size_count);
    end(json, '}');
    add_bool(json, "discards", shader->discards);
    add_bool(json, "may_fault", shader->may_fault);
}

static void add_shader(Json *json, const fk_shader *shader)
{
    begin(json, NULL, '{');
    add_int(json, "version", FORMAT_VERSION);
    add_string(json, "target", fk_target_name(shader->target));
    add_string(json, "vertex", shader->vertex);
    add_string(json, "fragment", shader->fragment);
    add_drawing(json, shader);
    add_bool(json, "texel_level", shader->texel_level);

    begin(json, "samplers", '[');
    for (size_t i = 0; i < shader->input_count; i++)
        add_sampler(json, &shader->inputs[i], shader->target);
    end(json, ']');
    begin(json, "outputs", '[');
    for (size_t i = 0; i < shader->output_count; i++)
        add_output(json, &shader->outputs[i], shader->target);
    end(json, ']');
    begin(json, "uniforms", '[');
    for (size_t i = 0; i < shader->parameter_count; i++)
        add_uniform(json, &shader->parameters[i]);
    end(json, ']');
    end(json, '}');
    put_char(json, '\n');
}

size_t fk_shader_json(const fk_shader *shader, char *buffer, size_t size)
{
    Json json = {.buffer = buffer, .size = buffer ? size : 0, .is_empty = true};
    if (shader)
        add_shader(&json, shader);
    if (buffer && size)
        buffer[json.length < size ? json.length : size - 1] = '\0';
    return json.length;
}
