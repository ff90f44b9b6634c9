#include "capture.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cJSON.h>

#include "base/error.h"
#include "files.h"

enum { MAX_TEXT_BYTES = 16 << 20 };

char *join_path(const char *folder, const char *name, fk_error *error)
{
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%s/%s", folder, name);
    else
        fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    return path;
}

static char *read_text(const char *folder, const char *name, fk_error *error)
{
    Bytes bytes = {0};
    char *path = join_path(folder, name, error);
    bool ok = path && read_file(&bytes, path, MAX_TEXT_BYTES, error);
    free(path);
    if (ok)
        return bytes.data;
    free(bytes.data);
    return NULL;
}

static const cJSON *field(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static int int_field(const cJSON *object, const char *name)
{
    const cJSON *item = field(object, name);
    return cJSON_IsNumber(item) ? item->valueint : 0;
}

static bool field_is(const cJSON *object, const char *name, const char *text)
{
    const char *value = cJSON_GetStringValue(field(object, name));
    return value && strcmp(value, text) == 0;
}

static bool is_list(const cJSON *item, int most)
{
    return cJSON_IsArray(item) && cJSON_GetArraySize(item) <= most;
}

static fk_layout layout_of(const cJSON *texture)
{
    static const char *const types[] = {
        [FK_LAYOUT_UNPACKED] = "unpacked",
        [FK_LAYOUT_PACKED] = "packed",
        [FK_LAYOUT_PACKED4] = "packedLastDimension",
    };
    for (fk_layout layout = FK_LAYOUT_UNPACKED; layout <= FK_LAYOUT_PACKED4; layout++)
        if (field_is(texture, "textureType", types[layout]))
            return layout;
    /* It differs only in its width and height, which every case states. */
    return field_is(texture, "textureType", "unpackedReversed") ? FK_LAYOUT_UNPACKED
                                                                : FK_LAYOUT_AUTO;
}

static bool parse_spec(const cJSON *texture, int dims[FK_MAX_RANK], fk_spec *spec)
{
    const cJSON *shape = field(texture, "unpackedShape");
    if (!is_list(shape, FK_MAX_RANK))
        return false;
    *spec = (fk_spec){
        .shape.dims = dims,
        .layout = layout_of(texture),
        .storage = FK_STORAGE_F32,
        .width = int_field(texture, "width"),
        .height = int_field(texture, "height"),
    };
    for (const cJSON *size = shape->child; size; size = size->next) {
        if (!cJSON_IsNumber(size))
            return false;
        dims[spec->shape.rank++] = size->valueint;
    }
    return spec->layout != FK_LAYOUT_AUTO && spec->width > 0 && spec->height > 0;
}

static bool parse_inputs(CapturedCase *test)
{
    const cJSON *names = field(test->manifest, "inputNames");
    const cJSON *textures = field(test->manifest, "inputs");
    if (!is_list(textures, MAX_CAPTURED_ITEMS))
        return false;
    for (const cJSON *texture = textures->child; texture; texture = texture->next) {
        size_t i = test->input_count++;
        test->inputs[i].name = cJSON_GetStringValue(cJSON_GetArrayItem(names, (int)i));
        if (!test->inputs[i].name || !parse_spec(texture, test->dims[i + 1], &test->inputs[i].spec))
            return false;
    }
    return true;
}

static bool parse_parameters(CapturedCase *test)
{
    const cJSON *variables = field(test->manifest, "variables");
    if (!is_list(variables, MAX_CAPTURED_ITEMS))
        return false;
    for (const cJSON *variable = variables->child; variable; variable = variable->next) {
        fk_parameter *parameter = &test->parameters[test->parameter_count++];
        *parameter = (fk_parameter){
            .name = cJSON_GetStringValue(field(variable, "name")),
            .scalar = field_is(variable, "type", "int") ? FK_INT : FK_FLOAT,
            .array_length = int_field(variable, "arrayLength"),
        };
        const cJSON *data = field(variable, "data");
        if (!parameter->name || !(cJSON_IsNumber(data) || is_list(data, MAX_CAPTURED_VALUES)))
            return false;
    }
    return true;
}

static bool parse_manifest(CapturedCase *test)
{
    int version = int_field(test->manifest, "glslVersion");
    test->target = version == 100 ? FK_TARGET_ES100 : FK_TARGET_ES300;
    return (version == 100 || version == 300) && parse_inputs(test) && parse_parameters(test) &&
           parse_spec(field(test->manifest, "output"), test->dims[0], &test->output);
}

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool load_case(CapturedCase *test, const char *root, const char *relative, fk_error *error)
{
    test->folder = join_path(root, relative, error);
    if (!test->folder)
        return false;
    test->id = last_part(test->folder);
    test->source = read_text(test->folder, "kernel.glsl", error);
    char *json = read_text(test->folder, "case.json", error);
    if (!json)
        return false;
    test->manifest = cJSON_Parse(json);
    free(json);
    return parse_manifest(test) ||
           fk_error_set(error, FK_ERROR_FILE, "%s/case.json does not describe a case",
                        test->folder);
}

static bool load_listed(Capture *capture, const char *folder, char *list, const regex_t *filter,
                        fk_error *error)
{
    size_t lines = 1;
    for (const char *c = list; *c; c++)
        lines += *c == '\n';
    capture->cases = calloc(lines, sizeof *capture->cases);
    if (!capture->cases)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    char *rest = NULL;
    for (char *line = strtok_r(list, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (regexec(filter, last_part(line), 0, NULL, 0) == 0 &&
            !load_case(&capture->cases[capture->count++], folder, line, error))
            return false;
    return capture->count > 0 ||
           fk_error_set(error, FK_ERROR_ARGUMENT, "no verified case of %s is selected", folder);
}

bool capture_load(Capture *capture, const char *folder, const char *filter, fk_error *error)
{
    *capture = (Capture){0};
    regex_t pattern;
    if (regcomp(&pattern, filter ? filter : ".", REG_EXTENDED | REG_NOSUB) != 0)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "the filter is no regular expression");
    char *list = read_text(folder, "verified.txt", error);
    bool ok = list && load_listed(capture, folder, list, &pattern, error);
    free(list);
    regfree(&pattern);
    return ok;
}

void capture_free(Capture *capture)
{
    for (size_t i = 0; i < capture->count; i++) {
        free(capture->cases[i].folder);
        free(capture->cases[i].source);
        cJSON_Delete(capture->cases[i].manifest);
    }
    free(capture->cases);
    *capture = (Capture){0};
}

fk_generate_desc captured_desc(const CapturedCase *test, fk_target target,
                               const fk_registry *registry)
{
    return (fk_generate_desc){
        .source = {.text = test->source,
                   .name = "kernel.glsl",
                   .parameters = test->parameter_count ? test->parameters : NULL,
                   .parameter_count = test->parameter_count},
        .registry = registry,
        .inputs = test->input_count ? test->inputs : NULL,
        .input_count = test->input_count,
        .output = test->output,
        .target = target,
    };
}

size_t captured_values(const CapturedCase *test, size_t parameter,
                       double values[MAX_CAPTURED_VALUES])
{
    const cJSON *variable = cJSON_GetArrayItem(field(test->manifest, "variables"), (int)parameter);
    const cJSON *data = field(variable, "data");
    size_t count = 0;
    if (cJSON_IsNumber(data))
        values[count++] = data->valuedouble;
    for (const cJSON *item = data->child; item; item = item->next)
        values[count++] = cJSON_GetNumberValue(item);
    return count;
}
