/* What the files of the preprocessor share. Tokens flow through them in this order:
 *
 *   lexer.c -> directive.c -> expand.c -> preprocess.c
 *
 * and the directives draw on define.c, if.c and include.c. */
#ifndef FK_GLSL_PREPROCESS_PREPROCESSOR_H
#define FK_GLSL_PREPROCESS_PREPROCESSOR_H

#include "base/limits.h"
#include "base/text.h"
#include "glsl/preprocess/lexer.h"
#include "glsl/preprocess/preprocess.h"

typedef VECTOR(Token) TokenVector;

typedef struct Macro {
    const Token *head; /* its name, where it is defined */
    const Name **parameters;
    size_t parameter_count;
    const Token *body;
    size_t body_count;
    bool takes_arguments;
    bool from_caller;
    bool expanding; /* its replacement is being read, so it does not expand again */
} Macro;

typedef enum Predefined {
    PREDEFINED_NONE,
    PREDEFINED_LINE,
    PREDEFINED_FILE,
    PREDEFINED_VERSION,
    PREDEFINED_FLAG,     /* has the value 1 */
    PREDEFINED_EXTENSION /* likewise, and #extension may require it */
} Predefined;

/* An #if whose #endif is still to come. */
typedef struct Conditional {
    Location at;
    bool is_live;    /* the present arm is being read */
    bool is_decided; /* no later arm will be */
    bool seen_else;
} Conditional;

/* A source that is being read. */
typedef struct OpenFile {
    struct OpenFile *includer;
    int depth;
    const Source *source;
    const Name *identity; /* of its file; the root's is NULL until it is needed */
    Lexer lexer;
    size_t outer_conditionals;
    size_t changes_at_start;
    uint32_t line_shift, number; /* from #line */
    bool has_code;
    bool is_taken_once; /* by #pragma once */
} OpenFile;

/* Tokens in Preprocessor.scratch, which moves as it grows. */
typedef struct TokenSpan {
    size_t start, count;
} TokenSpan;

typedef struct MacroArgument {
    TokenSpan written, expanded;
    bool is_expanded;
} MacroArgument;

typedef struct Preprocessor {
    Job *job;
    Names *names;
    const PreprocessOptions *options;
    int version;
    size_t steps; /* against MAX_TOKENS */

    OpenFile *file;
    VECTOR(Conditional) conditionals;
    bool skipping; /* within an arm that is not taken */
    bool seen_directive;

    NameMap macros;
    NameMap parameters; /* of the macro being defined */
    size_t changes;     /* so far: macros defined or undefined, and files taken once */

    /* Expansion keeps all its state on stacks, so it needs no more memory as it goes on. */
    TokenVector pending; /* to be read before the file, the last first */
    TokenVector scratch;
    VECTOR(MacroArgument) arguments;
    int call_depth;

    NameMap taken;    /* the latest OpenFile of each identity */
    NameMap supplied; /* the latest OpenFile that the callback gave for each path */
    Text buffer;
    size_t include_count, source_bytes;
} Preprocessor;

/* The tokens of a directive that are still to be read. They end with TOKEN_END. */
typedef struct Line {
    const Token *next;
    const char *directive; /* for messages */
} Line;

_Noreturn void fk_pp_fail_steps(Preprocessor *pp, Location at);

/* Every token read, copied or made is counted, which bounds the time of any source. */
static inline void fk_pp_count_steps(Preprocessor *pp, size_t steps, Location at)
{
    pp->steps += steps;
    if (pp->steps > MAX_TOKENS)
        fk_pp_fail_steps(pp, at);
}

/* directive.c */

void fk_pp_open(Preprocessor *pp, const Source *source, const Name *identity);

/* Carries out what the token starts, if it is a directive or the end of an included file. */
bool fk_pp_consume(Preprocessor *pp, const Token *token);

/* The next token of the files that is code, with macros not yet expanded. */
static inline void fk_pp_read(Preprocessor *pp, Token *token)
{
    do {
        fk_lex(&pp->file->lexer, token);
        fk_pp_count_steps(pp, 1, token->at);
    } while ((token->kind == TOKEN_HASH || token->kind == TOKEN_AT || token->kind == TOKEN_END) &&
             fk_pp_consume(pp, token));
    pp->file->has_code = true;
}

/* Consumes the file's next token only if it is of this kind. */
bool fk_pp_accept(Preprocessor *pp, TokenKind kind);

/* The rest of the lexer's tokens and their TOKEN_END, in memory of their own. */
const Token *fk_pp_read_rest(Preprocessor *pp, Lexer *lexer);

_Noreturn void fk_pp_fail_expected(Preprocessor *pp, const Line *line, const char *what);
const Token *fk_pp_expect(Preprocessor *pp, Line *line, TokenKind kind, const char *what);
void fk_pp_expect_end(Preprocessor *pp, const Line *line);

/* define.c */

void fk_pp_define(Preprocessor *pp, Line *line);
void fk_pp_undefine(Preprocessor *pp, Line *line);
void fk_pp_define_for_caller(Preprocessor *pp, const char *definition);

Predefined fk_pp_look_up_predefined(const Name *name);

/* Their prefixes tell predefined macros from nearly all other names, so that a source with no
 * macro needs no table of them. */
static inline bool fk_pp_may_be_macro(const Preprocessor *pp, const Name *name)
{
    return fk_map_get(&pp->macros, name) || (name->text[0] == '_' && name->text[1] == '_') ||
           (name->text[0] == 'G' && name->text[1] == 'L');
}

/* expand.c */

/* If the name starts a use of a macro, consumes the use and leaves the result in `pending`. */
bool fk_pp_expand(Preprocessor *pp, const Token *name);

/* Takes a token from `pending`; false if there is none. */
bool fk_pp_take_pending(Preprocessor *pp, Token *token);

/* Expands the macros in what is left of the line. */
void fk_pp_expand_line(Preprocessor *pp, Line *line);

/* if.c */

bool fk_pp_is_defined(const Preprocessor *pp, const Name *name);

/* The whole line, as the condition of an #if. */
bool fk_pp_condition(Preprocessor *pp, Line *line);

/* One integer expression, from a line that is already expanded. */
int64_t fk_pp_integer(Preprocessor *pp, Line *line);

/* include.c */

/* `path` is a quoted string. With `once`, a file that was taken before is passed over. */
void fk_pp_include(Preprocessor *pp, const Token *path, bool once);

/* Makes every later include pass over the file that is being read. */
void fk_pp_take_only_once(Preprocessor *pp);

#endif
