/* The host defines macros after the shader is embedded, so nothing here is expanded or evaluated.
 * Each gap between two lexemes just becomes the shortest one that means the same. */
#include "embed/minify.h"

#include "base/names.h"

typedef struct Minifier {
    Text result;
    Names names;
    NameMap macros;   /* those that the shader defines */
    bool keeps_lines; /* __LINE__ sees them */
    bool keeps_gaps;  /* a macro's # operator sees them, in whatever text reaches it */
} Minifier;

static Name *name_of(Minifier *minifier, const Lexeme *lexeme)
{
    return fk_intern(&minifier->names, lexeme->text.start, span_size(lexeme->text));
}

static bool is_inside_directive(const Lexeme *lexeme)
{
    return lexeme->in_directive && lexeme->place > 0 && lexeme->kind != LEXEME_END;
}

/* In a macro's body, a # that is no half of a ##. */
static bool stringifies(const Lexeme *lexeme)
{
    const char *c = lexeme->text.start;
    return c[-1] != '#' && strspn(c, "#") % 2 == 1;
}

/* Finds what must be kept. False if that is everything. */
static bool survey(Minifier *minifier, Draft *shader, Language language)
{
    Scanner scanner = {.language = language, .at = fk_draft_text(shader).start};
    bool in_macro = false, has_comment_across_directive = false;
    for (Lexeme next; (next = fk_scan(&scanner)).kind != LEXEME_END;) {
        if (next.place <= 1)
            in_macro = is_inside_directive(&next) && fk_lexeme_is(&next, "define");
        if (in_macro && next.place == 2)
            fk_map_set(shader->text.job, &minifier->macros, name_of(minifier, &next), minifier);
        minifier->keeps_gaps |= in_macro && stringifies(&next);
        minifier->keeps_lines |= fk_lexeme_is(&next, "__LINE__");
        has_comment_across_directive |=
            is_inside_directive(&next) && next.before.line_ends > next.before.continuations;
    }
    if (scanner.open_comment && !scanner.is_ambiguous)
        fk_fail(shader->text.job, FK_ERROR_SYNTAX, fk_draft_origin(shader, scanner.open_comment),
                "this comment has no end");
    return !scanner.is_ambiguous && !(minifier->keeps_lines && has_comment_across_directive);
}

/* Whether the two characters stand side by side in an operator, a digraph or a comment's marks.
 * In WGSL, `> >` and `> =` may end a template list, but elsewhere they would be a new operator. */
static bool form_operator(char first, char second)
{
    static const char pairs[] = "++ -- += -= *= /= %= &= |= ^= << >> <= >= == != && || ^^ -> => "
                                "## // /* */ .. .* >* :: <: :> <% %> %: :% ?\?";
    const char pair[] = {first, second, '\0'};
    return strstr(pairs, pair) != NULL;
}

static bool would_merge(const Lexeme *left, const Lexeme *right)
{
    char last = left->text.end[-1], first = *right->text.start;
    if (left->kind != LEXEME_MARK && (right->kind != LEXEME_MARK || first == '\\'))
        return true;
    if (left->kind == LEXEME_NUMBER)
        return first == '.' || (is_one_of(first, "+-") && is_one_of(last, "eEpP"));
    return (last == '.' && is_digit(first)) || form_operator(last, first);
}

/* Some preprocessors paste text and not tokens, which would turn `a - M` into `a--1`. */
static bool is_macro_beside_operator(Minifier *minifier, const Lexeme *word, const Lexeme *mark)
{
    return word->kind == LEXEME_WORD && is_one_of(*mark->text.start, "+-&/") &&
           fk_map_get(&minifier->macros, name_of(minifier, word));
}

static bool starts_trigraph(const Text *text)
{
    return text->size >= 2 && memcmp(text->bytes + text->size - 2, "??", 2) == 0;
}

static bool needs_space(Minifier *minifier, const Lexeme *left, const Lexeme *right)
{
    /* Spaces tell `#define W (x)` from `#define W(x)`, and each #pragma has rules of its own. */
    if (right->in_directive)
        return right->place > 1 || would_merge(left, right);
    return minifier->keeps_gaps || starts_trigraph(&minifier->result) || would_merge(left, right) ||
           is_macro_beside_operator(minifier, left, right) ||
           is_macro_beside_operator(minifier, right, left);
}

static void repeat(Text *text, const char *piece, int count)
{
    while (count-- > 0)
        fk_put(text, piece);
}

/* `left` is of the kind LEXEME_END at the start of the text. */
static void put_gap(Minifier *minifier, const Lexeme *left, const Lexeme *right)
{
    Text *result = &minifier->result;
    const Gap *gap = &right->before;
    bool is_first = left->kind == LEXEME_END;
    if (right->kind == LEXEME_END) {
        fk_put(result, is_first ? "" : "\n");
    } else if (!is_first && is_inside_directive(right)) {
        fk_put(result, gap->has_space && needs_space(minifier, left, right) ? " " : "");
        repeat(result, "\\\n", minifier->keeps_lines ? gap->continuations : gap->continuations > 0);
    } else if (minifier->keeps_lines && gap->line_ends > 0) {
        repeat(result, gap->has_space ? "\n" : "\\\n", gap->line_ends);
    } else if (!is_first && gap->has_space) {
        if (left->in_directive || right->in_directive || left->kind == LEXEME_OPEN_LITERAL)
            fk_put(result, "\n");
        else if (needs_space(minifier, left, right))
            fk_put(result, " ");
    }
}

const char *fk_minify_tokens(Draft *shader, Language language)
{
    Job *job = shader->text.job;
    Span text = fk_draft_text(shader);
    Minifier minifier = {.result.job = job, .names = fk_names_make(job, NULL)};
    if (!survey(&minifier, shader, language))
        return fk_job_copy(job, text.start, span_size(text));

    fk_text_reserve(&minifier.result, span_size(text) + 1);
    Scanner scanner = {.language = language, .at = text.start};
    Lexeme left = {.kind = LEXEME_END};
    do {
        Lexeme right = fk_scan(&scanner);
        put_gap(&minifier, &left, &right);
        fk_put_bytes(&minifier.result, right.text.start, span_size(right.text));
        left = right;
    } while (left.kind != LEXEME_END);
    return fk_text_string(&minifier.result);
}
