/* The table of macros: #define, #undef, the caller's defines and the predefined names. */
#include "glsl/preprocess/preprocessor.h"

/* The same for every target, since a kernel's result must not depend on it. */
static const struct {
    const char *name;
    Predefined kind;
} predefined[] = {
    {"__LINE__", PREDEFINED_LINE},
    {"__FILE__", PREDEFINED_FILE},
    {"__VERSION__", PREDEFINED_VERSION},
    {"GL_ES", PREDEFINED_FLAG},
    {"GL_FRAGMENT_PRECISION_HIGH", PREDEFINED_FLAG},
    {"GL_EXT_draw_buffers", PREDEFINED_EXTENSION},
    {"GL_EXT_shader_texture_lod", PREDEFINED_EXTENSION},
    {"GL_OES_EGL_image_external", PREDEFINED_EXTENSION},
    {"GL_OES_EGL_image_external_essl3", PREDEFINED_EXTENSION},
    {"GL_OES_standard_derivatives", PREDEFINED_EXTENSION},
};

Predefined fk_pp_look_up_predefined(const Name *name)
{
    for (size_t i = 0; i < COUNT_OF(predefined); i++) {
        if (name->text[0] == predefined[i].name[0] && strcmp(name->text, predefined[i].name) == 0)
            return predefined[i].kind;
    }
    return PREDEFINED_NONE;
}

static const Token *read_macro_name(Preprocessor *pp, Line *line)
{
    const Token *token = fk_pp_expect(pp, line, TOKEN_NAME, "a macro's name");
    const char *text = token->name->text;
    if (fk_pp_look_up_predefined(token->name))
        fk_fail(pp->job, FK_ERROR_SYNTAX, token->at, "the predefined macro %s cannot be changed",
                text);
    if (strncmp(text, "GL_", 3) == 0)
        fk_fail(pp->job, FK_ERROR_SYNTAX, token->at,
                "macro names that start with GL_ are reserved");
    if (strcmp(text, "defined") == 0)
        fk_fail(pp->job, FK_ERROR_SYNTAX, token->at, "'defined' cannot be a macro's name");
    return token;
}

/* After the opening parenthesis. Leaves each parameter's slot in pp->parameters. */
static void read_parameters(Preprocessor *pp, Line *line, Macro *macro)
{
    const Token *first = line->next;
    while (line->next->kind != TOKEN_RIGHT_PAREN) {
        if (macro->parameter_count)
            fk_pp_expect(pp, line, TOKEN_COMMA, "',' or ')'");
        fk_pp_expect(pp, line, TOKEN_NAME, "a parameter's name");
        macro->parameter_count++;
    }
    line->next++;

    macro->parameters = NEW_ARRAY(pp->job, const Name *, macro->parameter_count);
    for (size_t i = 0; i < macro->parameter_count; i++) {
        const Token *parameter = &first[2 * i];
        if (fk_map_get(&pp->parameters, parameter->name))
            fk_fail(pp->job, FK_ERROR_SYNTAX, parameter->at,
                    "the macro has two parameters named '%s'", parameter->name->text);
        macro->parameters[i] = parameter->name;
        fk_map_set(pp->job, &pp->parameters, parameter->name, &macro->parameters[i]);
    }
}

static void read_body(Preprocessor *pp, const Line *line, Macro *macro)
{
    size_t count = 0;
    while (line->next[count].kind != TOKEN_END)
        count++;
    Token *body = NEW_ARRAY(pp->job, Token, count);
    for (size_t i = 0; i < count; i++) {
        Token *token = &body[i];
        *token = line->next[i];
        token->flags = i > 0 ? token->flags & AFTER_SPACE : 0;
        if (token->kind == TOKEN_PASTE &&
            (i == 0 || i == count - 1 || body[i - 1].kind == TOKEN_PASTE))
            fk_fail(pp->job, FK_ERROR_SYNTAX, token->at, "'##' needs a token on each side");
        const Name **slot =
            token->kind == TOKEN_NAME ? fk_map_get(&pp->parameters, token->name) : NULL;
        if (slot) {
            token->flags |= IS_PARAMETER;
            token->number = (uint32_t)(slot - macro->parameters);
        }
    }
    macro->body = body;
    macro->body_count = count;
}

static Macro *read_macro(Preprocessor *pp, Line *line)
{
    Macro *macro = NEW(pp->job, Macro);
    macro->head = read_macro_name(pp, line);
    if (line->next->kind == TOKEN_LEFT_PAREN && !(line->next->flags & AFTER_SPACE)) {
        line->next++;
        macro->takes_arguments = true;
        read_parameters(pp, line, macro);
    }
    read_body(pp, line, macro);
    for (size_t i = 0; i < macro->parameter_count; i++)
        fk_map_set(pp->job, &pp->parameters, macro->parameters[i], NULL);
    return macro;
}

static bool same_token(const Token *a, const Token *b)
{
    if (a->kind != b->kind || a->flags != b->flags)
        return false;
    if (a->kind == TOKEN_NAME)
        return a->name == b->name;
    return a->length == b->length && memcmp(a->spelling, b->spelling, a->length) == 0;
}

static bool same_macro(const Macro *a, const Macro *b)
{
    bool same = a->takes_arguments == b->takes_arguments &&
                a->parameter_count == b->parameter_count && a->body_count == b->body_count;
    for (size_t i = 0; same && i < a->parameter_count; i++)
        same = a->parameters[i] == b->parameters[i];
    for (size_t i = 0; same && i < a->body_count; i++)
        same = same_token(&a->body[i], &b->body[i]);
    return same;
}

static _Noreturn void fail_redefinition(Preprocessor *pp, const Macro *old, const Macro *macro)
{
    const char *name = macro->head->name->text;
    if (old->from_caller)
        fk_fail(pp->job, FK_ERROR_SYNTAX, macro->head->at,
                "the macro '%s' is already defined differently by the caller%s", name,
                macro->from_caller ? "" : "; put a default value under #ifndef");
    Position earlier = fk_locate(pp->job, old->head->at);
    fk_fail(pp->job, FK_ERROR_SYNTAX, macro->head->at,
            "the macro '%s' is already defined differently, at %s:%d", name, earlier.source->name,
            earlier.line);
}

static void add_macro(Preprocessor *pp, Macro *macro)
{
    const Macro *old = fk_map_get(&pp->macros, macro->head->name);
    if (!old) {
        fk_map_set(pp->job, &pp->macros, macro->head->name, macro);
        pp->changes++;
    } else if (!same_macro(old, macro)) {
        fail_redefinition(pp, old, macro);
    }
}

void fk_pp_define(Preprocessor *pp, Line *line)
{
    add_macro(pp, read_macro(pp, line));
}

void fk_pp_undefine(Preprocessor *pp, Line *line)
{
    const Name *name = read_macro_name(pp, line)->name;
    fk_pp_expect_end(pp, line);
    if (fk_map_get(&pp->macros, name)) {
        fk_map_set(pp->job, &pp->macros, name, NULL);
        pp->changes++;
    }
}

/* Rewrites NAME=VALUE as the line of a #define, in a source of its own for messages to show. */
void fk_pp_define_for_caller(Preprocessor *pp, const char *definition)
{
    if (!definition)
        fk_fail(pp->job, FK_ERROR_ARGUMENT, NULL, "a define is NULL");
    size_t head_size = strcspn(definition, "=");
    Text text = {.job = pp->job};
    fk_put_bytes(&text, definition, head_size);
    fk_putf(&text, " %s", definition[head_size] ? definition + head_size + 1 : "1");
    const Source *source = fk_source_adopt(pp->job, "<define>", fk_text_string(&text), text.size);

    Lexer lexer = fk_lexer_make(pp->job, pp->names, source);
    Line line = {fk_pp_read_rest(pp, &lexer), "define"};
    Macro *macro = read_macro(pp, &line);
    Location equals = source->text + head_size;
    if (line.next[-1].at >= equals || line.next->at < equals)
        fk_fail(pp->job, FK_ERROR_SYNTAX, source->text,
                "the define '%s' is not NAME, NAME=VALUE or NAME(x)=VALUE", definition);
    macro->from_caller = true;
    add_macro(pp, macro);
}
