/* Filling in a case's placeholders. Each becomes one line, so that __LINE__ keeps its value. */
#include <string.h>

#include "conformance/deqp/deqp.h"

#define COLOR "dEQP_FragColor"

static const char *declarations(const ShaderCase *test)
{
    const char *text = "layout(location = 0) out highp vec4 " COLOR ";";
    for (int i = 0; i < test->variable_count; i++) {
        const Variable *variable = test->variables[i];
        if (variable->role != ROLE_UNIFORM)
            text = test_format(
                "%s %s%s%s %s;", text, variable->role == ROLE_INPUT ? "uniform " : "",
                variable->type[0] == 'b' ? "" : "highp ", variable->type, variable->name);
    }
    return text;
}

static const char *output(const ShaderCase *test)
{
    static const char *const padding[] = {"", ", 0, 0, 0", ", 0, 0", ", 0", ""};
    const char *text = COLOR " = vec4(1.0);";
    for (int i = 0, texel = 0; i < test->variable_count; i++) {
        const Variable *variable = test->variables[i];
        for (int column = 0; variable->role == ROLE_OUTPUT && column < variable->columns; column++)
            text = test_format("%s if (int(gl_FragCoord.x) == %d) " COLOR " = vec4(%s%s%s);", text,
                               texel++, variable->name,
                               variable->columns > 1 ? test_format("[%d]", column) : "",
                               padding[variable->rows]);
    }
    return text;
}

/* An unknown placeholder is left in, for the kernel to fail on. */
static const char *replacement(const ShaderCase *test, const char *placeholder)
{
    if (strstr(placeholder, "DECLARATIONS"))
        return declarations(test);
    if (strstr(placeholder, "OUTPUT"))
        return output(test);
    if (strstr(placeholder, "FRAG_COLOR"))
        return COLOR;
    return strstr(placeholder, "SETUP") ? "" : placeholder;
}

const char *kernel_source(const ShaderCase *test)
{
    const char *text = "";
    const char *rest = test->source;
    for (const char *start, *end; (start = strstr(rest, "${")) && (end = strchr(start, '}'));
         rest = end + 1)
        text = test_format("%s%.*s%s", text, (int)(start - rest), rest,
                           replacement(test, test_format("%.*s", (int)(end + 1 - start), start)));
    return test_format("%s%s", text, rest);
}

int texel_count(const ShaderCase *test)
{
    int count = 0;
    for (int i = 0; i < test->variable_count; i++) {
        if (test->variables[i]->role == ROLE_OUTPUT)
            count += test->variables[i]->columns;
    }
    return count ? count : 1;
}
