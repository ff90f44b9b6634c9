/* Reading dEQP's .test files. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/deqp/deqp.h"

typedef struct Reader {
    const char *path;
    const char *next;
    void (*visit)(const ShaderCase *, void *);
    void *user;
} Reader;

static _Noreturn void give_up(const Reader *reader, const char *problem)
{
    fprintf(stderr, "%s: %s, before \"%.40s\"\n", reader->path, problem, reader->next);
    exit(EXIT_FAILURE);
}

static void skip_space(Reader *reader)
{
    while (isspace((unsigned char)*reader->next) || *reader->next == '#')
        reader->next += *reader->next == '#' ? strcspn(reader->next, "\n") : 1;
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '-' || c == '.';
}

static bool accept(Reader *reader, const char *token)
{
    skip_space(reader);
    size_t length = strlen(token);
    if (strncmp(reader->next, token, length) != 0 ||
        (is_word_character(token[0]) && is_word_character(reader->next[length])))
        return false;
    reader->next += length;
    return true;
}

static void require(Reader *reader, const char *token)
{
    if (!accept(reader, token))
        give_up(reader, test_format("expected %s", token));
}

static const char *read_word(Reader *reader)
{
    skip_space(reader);
    const char *start = reader->next;
    while (is_word_character(*reader->next))
        reader->next++;
    if (reader->next == start)
        give_up(reader, "expected a word");
    return test_format("%.*s", (int)(reader->next - start), start);
}

/* The text between two of these quotes, with its doubled backslashes made single. */
static const char *read_quoted(Reader *reader, const char *quote)
{
    require(reader, quote);
    const char *end = strstr(reader->next, quote);
    if (!end)
        give_up(reader, "a quotation has no end");
    char *text = test_memory((size_t)(end - reader->next) + 1);
    for (char *out = text; reader->next < end; reader->next++) {
        reader->next += reader->next[0] == '\\' && reader->next[1] == '\\';
        *out++ = *reader->next;
    }
    reader->next += strlen(quote);
    return text;
}

/* A source starts on the line after its quotes, and loses that line's indentation throughout. */
static const char *read_source(Reader *reader)
{
    const char *text = read_quoted(reader, "\"\"");
    char *source = test_memory(strlen(text) + 1);
    text += strcspn(text, "\n");
    text += *text != '\0';
    size_t indentation = strspn(text, " \t");
    for (char *out = source; *text;) {
        size_t blanks = strspn(text, " \t");
        text += blanks < indentation ? blanks : indentation;
        while (*text && (*out++ = *text++) != '\n')
            continue;
    }
    return source;
}

static double read_scalar(Reader *reader)
{
    if (accept(reader, "true"))
        return 1;
    if (accept(reader, "false"))
        return 0;
    char *end;
    double value = strtod(reader->next, &end);
    if (end == reader->next)
        give_up(reader, "expected a number");
    reader->next = end;
    return value;
}

static void read_value(Reader *reader, Variable *variable)
{
    if (variable->value_count == MAX_ROUNDS)
        give_up(reader, "too many values");
    double *value = variable->values[variable->value_count++];
    int count = variable->rows * variable->columns;
    if (count == 1) {
        *value = read_scalar(reader);
        return;
    }
    require(reader, variable->type);
    for (int i = 0; i < count; i++) {
        require(reader, i ? "," : "(");
        value[i] = read_scalar(reader);
    }
    require(reader, ")");
}

/* A later block of values adds rounds to the variables of an earlier one. */
static Variable *variable_named(Reader *reader, ShaderCase *test, const char *name)
{
    for (int i = 0; i < test->variable_count; i++) {
        if (strcmp(test->variables[i]->name, name) == 0)
            return test->variables[i];
    }
    if (test->variable_count == MAX_VARIABLES)
        give_up(reader, "too many variables");
    Variable *variable = test_memory(sizeof *variable);
    variable->name = name;
    return test->variables[test->variable_count++] = variable;
}

static Role read_role(Reader *reader)
{
    if (accept(reader, "output"))
        return ROLE_OUTPUT;
    if (accept(reader, "uniform"))
        return ROLE_UNIFORM;
    require(reader, "input");
    return ROLE_INPUT;
}

static void read_variable(Reader *reader, ShaderCase *test)
{
    Role role = read_role(reader);
    const char *type = read_word(reader);
    Variable *variable = variable_named(reader, test, read_word(reader));
    char last = type[strlen(type) - 1];
    variable->role = role;
    variable->type = type;
    variable->rows = last >= '2' && last <= '4' ? last - '0' : 1;
    variable->columns = strncmp(type, "mat", 3) == 0 ? type[3] - '0' : 1;

    require(reader, "=");
    bool is_list = accept(reader, "[");
    do
        read_value(reader, variable);
    while (is_list && accept(reader, "|"));
    if (is_list)
        require(reader, "]");
    require(reader, ";");
    if (variable->value_count > test->round_count)
        test->round_count = variable->value_count;
}

static void read_values(Reader *reader, ShaderCase *test)
{
    require(reader, "{");
    while (!accept(reader, "}"))
        read_variable(reader, test);
    for (int i = 0; i < test->variable_count; i++) {
        int count = test->variables[i]->value_count;
        if (count != 1 && count != test->round_count)
            give_up(reader, "the lists of values differ in length");
    }
}

static Expectation read_expectation(Reader *reader)
{
    if (accept(reader, "build_successful"))
        return EXPECT_BUILD;
    if (!accept(reader, "compile_or_link_fail"))
        require(reader, "compile_fail");
    return EXPECT_ERROR;
}

static void read_case(Reader *reader, const char *group)
{
    ShaderCase test = {.name = test_format("%s.%s", group, read_word(reader)), .round_count = 1};
    while (!accept(reader, "end")) {
        if (accept(reader, "version")) {
            require(reader, "300");
            require(reader, "es");
        } else if (accept(reader, "desc")) {
            read_quoted(reader, "\"");
        } else if (accept(reader, "expect")) {
            test.expectation = read_expectation(reader);
        } else if (accept(reader, "values")) {
            read_values(reader, &test);
        } else if (accept(reader, "vertex")) {
            read_source(reader);
        } else if (accept(reader, "both") || accept(reader, "fragment")) {
            test.source = read_source(reader);
        } else {
            give_up(reader, "expected a part of a case");
        }
    }
    if (!test.source)
        give_up(reader, "the case has no fragment shader");
    reader->visit(&test, reader->user);
}

static void read_members(Reader *reader, const char *group)
{
    for (;;) {
        if (accept(reader, "case")) {
            read_case(reader, group);
        } else if (accept(reader, "group")) {
            const char *inner = test_format("%s.%s", group, read_word(reader));
            read_quoted(reader, "\"");
            read_members(reader, inner);
            require(reader, "end");
        } else {
            return;
        }
    }
}

void read_cases(const char *folder, const char *file, void (*visit)(const ShaderCase *, void *),
                void *user)
{
    Reader reader = {test_format("%s/%s", folder, file), "", visit, user};
    FILE *stream = fopen(reader.path, "rb");
    long size = stream && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    char *text = size >= 0 ? test_memory((size_t)size + 1) : NULL;
    if (!text || fseek(stream, 0, SEEK_SET) || fread(text, 1, (size_t)size, stream) != (size_t)size)
        give_up(&reader, "cannot read the file");
    fclose(stream);

    reader.next = text;
    read_members(&reader, test_format("%.*s", (int)strcspn(file, "."), file));
    if (*reader.next)
        give_up(&reader, "expected a case or a group");
}
