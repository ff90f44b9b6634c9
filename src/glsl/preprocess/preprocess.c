/* The preprocessor's outer loop, which collects the tokens that are left for the parser. */
#include "glsl/preprocess/preprocessor.h"

/* Generous for most code, so that the list is seldom moved. */
enum { BYTES_PER_TOKEN = 3, SPARE_TOKENS = 16 };

/* Room for one more token, which is kept only if the count is then raised. */
static inline Token *next_slot(Job *job, TokenVector *tokens)
{
    if (tokens->count == tokens->capacity)
        tokens->items = fk_job_grow(job, tokens->items, &tokens->capacity, sizeof(Token));
    return &tokens->items[tokens->count];
}

void fk_pp_fail_steps(Preprocessor *pp, Location at)
{
    fk_fail(pp->job, FK_ERROR_LIMIT, at,
            "the source exceeds the limit of %d tokens, counting every step of macro expansion",
            MAX_TOKENS);
}

static void define_for_caller(Preprocessor *pp, const fk_preprocess *user)
{
    for (size_t i = 0; i < user->defines.count; i++)
        fk_pp_define_for_caller(pp, user->defines.items[i]);
}

/* The word after @ is ours, whatever macros there are. */
static bool ends_with_at_sign(const TokenVector *tokens)
{
    return tokens->count && tokens->items[tokens->count - 1].kind == TOKEN_AT;
}

TokenList fk_preprocess_source(Job *job, Names *names, const Source *source,
                               const PreprocessOptions *options)
{
    Preprocessor pp = {.job = job, .names = names, .options = options, .buffer = {.job = job}};
    if (options->user)
        define_for_caller(&pp, options->user);
    fk_pp_open(&pp, source, NULL);

    size_t capacity = source->size / BYTES_PER_TOKEN + SPARE_TOKENS;
    TokenVector tokens = {fk_job_take(job, capacity * sizeof(Token)), 0, capacity};
    for (;;) {
        Token *token = next_slot(job, &tokens);
        if (!pp.pending.count || !fk_pp_take_pending(&pp, token))
            fk_pp_read(&pp, token);
        if (token->kind == TOKEN_NAME) {
            if (fk_pp_may_be_macro(&pp, token->name) && !ends_with_at_sign(&tokens) &&
                fk_pp_expand(&pp, token))
                continue;
        } else if (token->kind == TOKEN_END) {
            return (TokenList){tokens.items, tokens.count, pp.version};
        } else if (token->kind == TOKEN_OTHER || token->kind == TOKEN_HASH ||
                   token->kind == TOKEN_PASTE) {
            fk_fail_stray(job, token);
        }
        tokens.count++;
    }
}
