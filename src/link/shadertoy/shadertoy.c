/* A Shadertoy shader becomes a vector kernel: its tokens, with a few names replaced, follow those
 * of glsl-lib/shadertoy/prelude.glsl.
 *
 * That is no built-in library, which every registry would have to index. It is preprocessed apart
 * from the shader, so neither sees the other's macros. */
#include "link/shadertoy/shadertoy.h"

#include "base/text.h"
#include "layout/layout.h"
#include "link/embedded.h"

/* Its one file is the prelude. */
extern const EmbeddedLibrary fk_embedded_shadertoy[];

static const char *const channel_names[] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};

typedef VECTOR(Token) Tokens;

size_t fk_add_shadertoy_values(Names *names, const Source *source, KnownValue *values, size_t count)
{
    if (strstr(source->text, "mainImage"))
        values[count++] = (KnownValue){fk_name(names, "HW_PERFORMANCE"), 1};
    return count;
}

/* Looking at the shader ----------------------------------------------------------------------- */

/* NULL if there is none. Tokens that we add are passed over: they all stand at `mainImage`. */
static const Token *find_word(const Kernel *kernel, const char *word)
{
    for (const Token *token = kernel->scope.unit.tokens.tokens; token->kind != TOKEN_END; token++)
        if (fk_token_is_word(token, word) && token->at != kernel->form.main_image->at)
            return token;
    return NULL;
}

static const Token *find_derivative(const Kernel *kernel)
{
    for (const Token *token = kernel->scope.unit.tokens.tokens; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_NAME && fk_builtin_is_derivative(token->name->builtin) &&
            token[1].kind == TOKEN_LEFT_PAREN)
            return token;
    return NULL;
}

/* A `process` that the shader calls is only one of its functions. */
static bool has_own_entry(const Kernel *kernel)
{
    const Token *process = kernel->form.process;
    for (const Token *token = process; token && token->kind != TOKEN_END; token++)
        if (token != process && token->kind == TOKEN_NAME && token->name == process->name &&
            token[1].kind == TOKEN_LEFT_PAREN &&
            fk_skip_brackets(token + 1)->kind != TOKEN_LEFT_BRACE)
            return false;
    return process != NULL;
}

bool fk_is_shadertoy(const Kernel *kernel)
{
    return kernel->form.main_image && !has_own_entry(kernel);
}

static void check_form(const Kernel *kernel)
{
    const Form *form = &kernel->form;
    if (form->primitive)
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, form->annotation->at,
                "mainImage makes a picture, and takes no @%s; run a second kernel on its result",
                form->annotation[1].name->text);
    bool is_written = false;
    for (const Token *word = form->main_image + 2; word->kind == TOKEN_NAME; word++)
        is_written |= fk_token_is_word(word, "out") || fk_token_is_word(word, "inout");
    if (!is_written || !fk_token_is_word(form->main_image - 1, "void"))
        fk_fail(kernel->job, FK_ERROR_TYPE, form->main_image->at,
                "mainImage must be 'void mainImage(out vec4 colour, in vec2 position)'");
}

/* Shapes -------------------------------------------------------------------------------------- */

static const KernelInput *find_channel(const Kernel *kernel, size_t number)
{
    for (size_t i = 0; i < kernel->input_count; i++)
        if (strcmp(kernel->inputs[i].name->text, channel_names[number]) == 0)
            return &kernel->inputs[i];
    return NULL;
}

static void check_channels(const Kernel *kernel)
{
    for (size_t i = 0; i < COUNT_OF(channel_names); i++) {
        const KernelInput *channel = find_channel(kernel, i);
        if (!channel)
            continue;
        fk_shape shape = channel->binding->spec.shape;
        bool is_picture = shape.rank == 2 || (shape.rank == 3 && fk_has_components(shape));
        if (!is_picture || !fk_shape_count(shape))
            fk_fail(kernel->job, FK_ERROR_SHAPE, NULL,
                    "%s is %s, but a channel is a picture: [H, W], or [H, W, C] with C from 1 to "
                    "4, and not empty",
                    channel_names[i], fk_shape_text(shape).text);
    }
}

static void set_domain(Kernel *kernel, fk_shape shape)
{
    Location at = kernel->form.main_image->at;
    if (!fk_shape_is_given(shape)) {
        const KernelInput *first = find_channel(kernel, 0);
        if (!first)
            fk_fail(kernel->job, FK_ERROR_SHAPE, at,
                    "mainImage needs the size of its picture; give the output a shape [H, W], or "
                    "give an input iChannel0");
        shape = first->binding->spec.shape;
    } else if (shape.rank != 2 &&
               (shape.rank != 3 || (shape.dims[2] != 3 && shape.dims[2] != QUAD))) {
        fk_fail(kernel->job, FK_ERROR_SHAPE, at,
                "mainImage makes a picture, so its shape is [H, W] or [H, W, 3], or [H, W, 4] to "
                "keep alpha; but that is %s",
                fk_shape_text(shape).text);
    }
    kernel->outline.width = shape.rank == 3 && shape.dims[2] == QUAD ? QUAD : 3;
    kernel->outline.dtype = FK_FLOAT32;
    kernel->outline.domain = fk_dims_from((fk_shape){shape.dims, 2});
}

/* Tokens -------------------------------------------------------------------------------------- */

/* With this nothing has to follow the shader, where it could be taken for a part of what that
 * leaves unfinished. */
static void add_prototype(const Kernel *kernel, Tokens *tokens)
{
    const Token *name = kernel->form.main_image, *body = fk_skip_brackets(name + 1);
    for (const Token *token = name - 1; token < body; token++)
        PUSH(kernel->job, *tokens, *token);
    PUSH(kernel->job, *tokens, ((Token){.kind = TOKEN_SEMICOLON, .at = body->at}));
}

static void put_channel_list(const Kernel *kernel, Text *text, const char *name, bool are_given)
{
    fk_putf(text, "#define %s(X)", name);
    for (size_t i = 0; i < COUNT_OF(channel_names); i++)
        if ((find_channel(kernel, i) != NULL) == are_given)
            fk_putf(text, " X(%d)", (int)i);
    fk_put_char(text, '\n');
}

/* As those of a macro do, its tokens stand where it is used, so a message shows the user's line. */
static void add_prelude(const Kernel *kernel, Tokens *tokens)
{
    EmbeddedLibrary file = fk_embedded_shadertoy[0];
    Job *job = kernel->job;
    Text text = {.job = job};
    put_channel_list(kernel, &text, "GIVEN", true);
    put_channel_list(kernel, &text, "MISSING", false);
    fk_putf(&text, "#define PIXEL vec%d\n#define HAS_DERIVATIVES %d\n", kernel->outline.width,
            find_derivative(kernel) != NULL);
    fk_put(&text, file.text);
    TokenList list = fk_preprocess_source(
        job, kernel->module->names,
        fk_source_adopt(job, file.name, fk_text_string(&text), text.size), &(PreprocessOptions){0});
    for (size_t i = 0; i < list.count; i++) {
        PUSH(job, *tokens, list.tokens[i]);
        tokens->items[tokens->count - 1].at = kernel->form.main_image->at;
    }
}

static Token renamed(const Kernel *kernel, Token token)
{
    static const char *const names[][2] = {{"sampler2D", "fk_sampler2D"},
                                           {"gl_FragCoord", "fk_frag_coord"},
                                           {"dFdy", "fk_dFdy"},
                                           {"process", "fk_process"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (fk_token_is_word(&token, names[i][0]))
            token.name = fk_name(kernel->module->names, names[i][1]);
    return token;
}

static const Token *past_precision(const Token *token)
{
    return token + (fk_token_is_word(token, "lowp") || fk_token_is_word(token, "mediump") ||
                    fk_token_is_word(token, "highp"));
}

/* A shader may come with Shadertoy's own declarations above it, such as "uniform float iTime;".
 * Returns the token after one that `ours` has too, or else `first`. */
static const Token *past_our_uniform(const Kernel *kernel, const Token *first, const Token *ours,
                                     size_t count)
{
    if (!fk_token_is_word(first, "uniform"))
        return first;
    const Token *type = past_precision(first + 1), *name = type + 1;
    if (type->kind != TOKEN_NAME || name->kind != TOKEN_NAME || name->name->text[0] != 'i' ||
        name->name->text[1] < 'A' || name->name->text[1] > 'Z')
        return first;
    const Token *end = name[1].kind == TOKEN_LEFT_BRACKET ? fk_skip_brackets(name + 1) : name + 1;
    const char *our_type = renamed(kernel, *type).name->text;
    for (size_t i = 1; i < count && end->kind == TOKEN_SEMICOLON; i++)
        if (fk_token_is_word(&ours[i], name->name->text) &&
            fk_token_is_word(&ours[i - 1], our_type))
            return end + 1;
    return first;
}

static void add_shader(const Kernel *kernel, Tokens *tokens)
{
    size_t our_count = tokens->count;
    bool is_gls_own = false; /* in a declaration of a uniform or a precision */
    for (const Token *token = kernel->scope.unit.tokens.tokens; token->kind != TOKEN_END;) {
        const Token *next = past_our_uniform(kernel, token, tokens->items, our_count);
        if (next != token) {
            token = next;
            continue;
        }
        is_gls_own =
            token->kind != TOKEN_SEMICOLON && (is_gls_own || fk_token_is_word(token, "uniform") ||
                                               fk_token_is_word(token, "precision"));
        /* What stands for a sampler is a struct, which takes no precision. */
        if (!is_gls_own && fk_token_is_word(past_precision(token), "sampler2D"))
            token = past_precision(token);
        bool stays = is_gls_own && fk_token_is_word(token, "sampler2D");
        PUSH(kernel->job, *tokens, stays ? *token : renamed(kernel, *token));
        token++;
    }
}

void fk_wrap_shadertoy(Kernel *kernel, fk_shape stated)
{
    check_form(kernel);
    check_channels(kernel);
    if (!kernel->phase)
        set_domain(kernel, stated);

    TokenList *list = &kernel->scope.unit.tokens;
    Tokens tokens = {0};
    add_prototype(kernel, &tokens);
    add_prelude(kernel, &tokens);
    add_shader(kernel, &tokens);
    PUSH(kernel->job, tokens, list->tokens[list->count]);
    /* With no version, since our part has defaults, and overloads built-in functions. */
    *list = (TokenList){.tokens = tokens.items, .count = tokens.count - 1};
    kernel->form = (Form){0};
}

/* Once it is linked --------------------------------------------------------------------------- */

static void refuse_missing_channels(const Kernel *kernel)
{
    for (size_t i = 0; i < COUNT_OF(channel_names); i++) {
        const char *name = channel_names[i];
        const Symbol *symbol =
            fk_find_global(&kernel->scope.unit, fk_name(kernel->module->names, name));
        if (find_channel(kernel, i) || !fk_is_reached(symbol->var))
            continue;
        const Token *use = find_word(kernel, name);
        fk_fail(kernel->job, FK_ERROR_LINK, use ? use->at : NULL,
                "the shader reads %s, but has no input of that name; give it a picture, or zeros "
                "for a buffer that starts empty",
                name);
    }
}

/* The driver takes them between neighbouring fragments, so those must be neighbouring pixels. */
static void check_derivatives(const Kernel *kernel)
{
    const fk_spec *spec = &kernel->output.spec;
    if (!find_derivative(kernel) ||
        (spec->layout == FK_LAYOUT_IMAGE && !fk_is_phase(kernel, PHASE_PASTE)))
        return;
    const Token *use = find_word(kernel, "fwidth");
    use = use ? use : find_word(kernel, "dFdx");
    use = use ? use : find_word(kernel, "fk_dFdy");
    fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, use ? use->at : kernel->form.main_image->at,
            "a derivative needs a whole output that lies a pixel a texel; ask for layout auto or "
            "image");
}

/* The entry starts with the initialisers of the globals, and its own first statement follows. */
static void set_position_first(Kernel *kernel)
{
    Stmt *last_initialiser = kernel->scope.front.startup.last;
    if (!last_initialiser)
        return;
    Stmt *position = last_initialiser->next;
    last_initialiser->next = position->next;
    position->next = kernel->entry.function->body;
    kernel->entry.function->body = position;
}

void fk_finish_shadertoy(Kernel *kernel)
{
    refuse_missing_channels(kernel);
    check_derivatives(kernel);
    set_position_first(kernel);
}
