/* A kernel's annotations and the signature of its `process`, read from its tokens.
 *
 * What A() gives, in a function that comes before `process`, depends on them. So they cannot wait
 * for the parser, which still is the judge of whether they are well formed. */
#include "glsl/tree/words.h"
#include "link/parts.h"

typedef struct ParamWords {
    const Type *type;
    const Token *length; /* the "[" of an array */
    bool is_out;
} ParamWords;

static const Type *type_named(const Token *token)
{
    bool is_type = token->kind == TOKEN_NAME && token->name->keyword >= KEYWORD_FIRST_TYPE;
    return is_type ? fk_keyword_type(token->name->keyword) : NULL;
}

/* Leaves `*token` at the comma or the parenthesis that ends it. */
static ParamWords read_param(const Token **token)
{
    ParamWords param = {0};
    const Token *word = *token;
    while (word->kind == TOKEN_NAME || word->kind == TOKEN_LEFT_BRACKET) {
        param.type = param.type ? param.type : type_named(word);
        param.is_out |= word->kind == TOKEN_NAME && word->name->keyword == KEYWORD_OUT;
        if (word->kind == TOKEN_LEFT_BRACKET)
            param.length = word;
        word = word->kind == TOKEN_NAME ? word + 1 : fk_skip_brackets(word);
    }
    *token = word;
    return param;
}

/* Leaves the form as it was if this `process` is no entry, but an overload of it. */
static void read_signature(Job *job, Form *form, const Token *name)
{
    Form found = *form;
    found.process = name;
    found.length = found.place = NULL;
    found.results = (Types){0};
    if (fk_is_result_type(type_named(name - 1)))
        PUSH(job, found.results, type_named(name - 1));

    const Token *token = name + 1;
    do {
        bool is_first = token++ == name + 1;
        ParamWords param = read_param(&token);
        if (is_first && param.length && !param.is_out)
            found.length = param.length;
        else if (param.is_out && param.length)
            found.place = param.length;
        else if (param.is_out && fk_is_result_type(param.type))
            PUSH(job, found.results, param.type);
        else if (!param.is_out && param.type && param.type != TYPE_VOID)
            return;
    } while (token->kind == TOKEN_COMMA);
    if (found.results.count)
        *form = found;
}

static void read_annotation(Job *job, Form *form, const Token *word)
{
    if (fk_token_is_word(word, "shape")) {
        if (form->shape)
            fk_fail(job, FK_ERROR_SYNTAX, word[-1].at, "the kernel has a @shape already");
        form->shape = word + 1;
    }
    for (Primitive kind = PRIMITIVE_REDUCE; kind <= PRIMITIVE_SCATTER; kind++) {
        if (!fk_token_is_word(word, fk_primitive_name(kind)))
            continue;
        if (form->primitive)
            fk_fail(job, FK_ERROR_SYNTAX, word[-1].at,
                    "the kernel has a @%s already; run a second kernel on its result",
                    fk_primitive_name(form->primitive));
        form->primitive = kind;
        form->annotation = word - 1;
    }
}

static bool is_definition(const Token *name)
{
    return name[1].kind == TOKEN_LEFT_PAREN && fk_skip_brackets(name + 1)->kind == TOKEN_LEFT_BRACE;
}

void fk_read_form(Kernel *kernel)
{
    Job *job = kernel->job;
    Form *form = &kernel->form;
    const Name *process = fk_name(kernel->module->names, "process"),
               *main = fk_name(kernel->module->names, "main"),
               *main_image = fk_name(kernel->module->names, "mainImage");
    bool has_main = false;
    const Token *first = kernel->scope.unit.tokens.tokens;
    for (const Token *token = first; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_AT)
            read_annotation(job, form, token + 1);
        if (token->kind != TOKEN_NAME || token == first)
            continue;
        has_main |= token->name == main && is_definition(token);
        if (token->name == process && !form->process && is_definition(token))
            read_signature(job, form, token);
        if (token->name == main_image && !form->main_image && is_definition(token))
            form->main_image = token;
    }
    if (has_main)
        form->main_image = NULL;
    if (has_main || !form->process) {
        form->process = form->length = form->place = NULL;
        form->results = (Types){0};
        PUSH(job, form->results, TYPE_FLOAT);
    }
}

size_t fk_written_count(const Kernel *kernel)
{
    if (kernel->phase && kernel->phase->only_output)
        return 1;
    return fk_is_phase(kernel, PHASE_PLACE) ? 2 : kernel->form.results.count;
}

const Type *fk_written_type(const Kernel *kernel, size_t number)
{
    if (kernel->phase && kernel->phase->only_output)
        number = (size_t)kernel->phase->only_output - 1;
    if (!fk_is_phase(kernel, PHASE_PLACE))
        return kernel->form.results.items[number];
    return number == 0                   ? TYPE_FLOAT
           : kernel->phase->writes_bytes ? TYPE_VEC4
                                         : kernel->form.results.items[0];
}

bool fk_writes_integers(const Kernel *kernel)
{
    bool does = false;
    for (size_t i = 0; i < fk_written_count(kernel); i++)
        does |= fk_written_type(kernel, i)->base == BASE_INT;
    return does;
}

fk_spec fk_asked_of_outputs(const Kernel *kernel)
{
    const fk_generate_desc *desc = kernel->linker->desc;
    if (kernel->name)
        return (fk_spec){0};
    if (desc->output_count != fk_written_count(kernel))
        return desc->output_count ? desc->outputs[0] : desc->output;
    size_t lead = 0;
    for (size_t i = 1; i < desc->output_count; i++) {
        int width = fk_written_type(kernel, i)->rows, leads = fk_written_type(kernel, lead)->rows;
        bool tells_more = desc->outputs[i].layout && !desc->outputs[lead].layout;
        if (width == leads ? tells_more : leads == 1)
            lead = i;
    }
    return desc->outputs[lead];
}
