/* Conditionals are not evaluated, since the host defines macros after the shader is embedded. So a
 * file with #pragma once is passed over only where it is certain to have been taken. Where that
 * depends on a conditional, each copy of it gets a guard, and the shader's compiler decides. */
#include "embed/include.h"

#include "base/limits.h"

/* Directives ---------------------------------------------------------------------------------- */

typedef enum DirectiveKind { OTHER, INCLUDE, PRAGMA_ONCE, IF, ELSE, ENDIF } DirectiveKind;

typedef struct Directive {
    DirectiveKind kind;
    Span whole; /* from the # to the end of the line, comments included */
    Span name;  /* of an include, without the quotes */
} Directive;

static DirectiveKind kind_of(const Lexeme *keyword, const Lexeme *last)
{
    static const struct {
        const char *keyword;
        DirectiveKind kind;
    } conditionals[] = {{"if", IF},     {"ifdef", IF},     {"ifndef", IF},     {"elif", ELSE},
                        {"else", ELSE}, {"elifdef", ELSE}, {"elifndef", ELSE}, {"endif", ENDIF}};
    for (size_t i = 0; i < COUNT_OF(conditionals); i++)
        if (fk_lexeme_is(keyword, conditionals[i].keyword))
            return conditionals[i].kind;
    if (last->place != 2)
        return OTHER;
    if (fk_lexeme_is(keyword, "pragma") && fk_lexeme_is(last, "once"))
        return PRAGMA_ONCE;
    bool is_quoted = last->kind == LEXEME_LITERAL && *last->text.start == '"';
    return fk_lexeme_is(keyword, "include") && is_quoted && span_size(last->text) > 2 ? INCLUDE
                                                                                      : OTHER;
}

/* The scanner is one lexeme ahead, before and after. False at the end of the text. */
static bool next_directive(Scanner *scanner, Directive *directive)
{
    const Lexeme *next = &scanner->last;
    while (next->kind != LEXEME_END && !(next->place == 0 && fk_lexeme_is(next, "#")))
        fk_scan(scanner);
    if (next->kind == LEXEME_END)
        return false;

    Lexeme hash = *next, keyword = hash, last = hash;
    while (fk_scan(scanner).kind != LEXEME_END && next->place > 0) {
        last = *next;
        if (last.place == 1)
            keyword = last;
    }
    const char *end = next->before.line_break ? next->before.line_break
                      : scanner->open_comment ? scanner->open_comment
                                              : next->text.start;
    *directive = (Directive){
        kind_of(&keyword, &last), {hash.text.start, end}, {last.text.start + 1, last.text.end - 1}};
    return true;
}

/* Files that are taken once ------------------------------------------------------------------- */

/* An arm of a conditional, or the shader outside all of them. */
typedef struct Arm {
    struct Arm *outer;
    bool has_ended;
} Arm;

/* What one shader knows of a file that it has met. */
typedef struct Use {
    const Name *identity;
    const Arm *taken_in; /* where its #pragma once last stood; NULL if nowhere yet */
    const char *guard;   /* NULL unless it needs one */
} Use;

typedef struct Inclusion {
    Includer includer;
    Job *job;
    Draft *result;
    const File *chain[MAX_INCLUDE_DEPTH + 1]; /* the files that are open, the shader's first */
    int depth, count, guard_count;
    Arm *arm;
    VECTOR(Use *) uses;
} Inclusion;

static Use *use_of(Inclusion *inclusion, const File *file)
{
    for (size_t i = 0; i < inclusion->uses.count; i++)
        if (inclusion->uses.items[i]->identity == file->identity)
            return inclusion->uses.items[i];
    Use *use = NEW(inclusion->job, Use);
    use->identity = file->identity;
    PUSH(inclusion->job, inclusion->uses, use);
    return use;
}

static void begin_arm(Inclusion *inclusion)
{
    Arm *arm = NEW(inclusion->job, Arm);
    arm->outer = inclusion->arm;
    inclusion->arm = arm;
}

/* The host may put the start of a conditional before the shader. */
static void end_arm(Inclusion *inclusion)
{
    inclusion->arm->has_ended = true;
    inclusion->arm = inclusion->arm->outer;
    if (!inclusion->arm)
        begin_arm(inclusion);
}

/* What stands for a #pragma once, or NULL if it stays. WGSL has no pragmas. */
static const char *take_only_once(Inclusion *inclusion)
{
    Use *use = use_of(inclusion, inclusion->chain[inclusion->depth]);
    use->taken_in = inclusion->arm;
    if (use->guard)
        return fk_format_string(inclusion->job, "#define %s", use->guard);
    return inclusion->includer.language == LANGUAGE_WGSL ? "" : NULL;
}

/* Expanding ----------------------------------------------------------------------------------- */

static void check_limits(Inclusion *inclusion, const File *file, Location at)
{
    Job *job = inclusion->job;
    Text cycle = {.job = job};
    for (int i = 0; i <= inclusion->depth; i++)
        if (cycle.size || inclusion->chain[i]->identity == file->identity)
            fk_putf(&cycle, "%s -> ", inclusion->chain[i]->as_read->name);
    if (cycle.size)
        fk_fail(job, FK_ERROR_LINK, at, "the includes form a cycle: %s%s", fk_text_string(&cycle),
                file->as_read->name);
    if (inclusion->depth == MAX_INCLUDE_DEPTH)
        fk_fail(job, FK_ERROR_LIMIT, at, "includes nest more than %d deep", MAX_INCLUDE_DEPTH);
    if (++inclusion->count > MAX_INCLUDES)
        fk_fail(job, FK_ERROR_LIMIT, at, "the shader has more than %d includes", MAX_INCLUDES);
}

static void add_text(Inclusion *inclusion, Span text, const Draft *draft);

static void add_file(Inclusion *inclusion, Span name, Location at)
{
    Job *job = inclusion->job;
    const File *file =
        fk_folder_find(inclusion->includer.folder, fk_job_copy(job, name.start, span_size(name)),
                       inclusion->chain[inclusion->depth], at);
    Use *use = use_of(inclusion, file);
    if (use->taken_in && !use->taken_in->has_ended)
        return;
    check_limits(inclusion, file, at);
    if (use->taken_in && !use->guard)
        use->guard = fk_format_string(job, "FRAGKIT_ONCE_%d", ++inclusion->guard_count);

    if (use->guard)
        fk_draft_add_made(inclusion->result, fk_format_string(job, "#ifndef %s\n", use->guard), at);
    inclusion->chain[++inclusion->depth] = file;
    add_text(inclusion, span_of(source_of(file, inclusion->includer.ends)->text), NULL);
    inclusion->depth--;
    if (use->guard)
        fk_draft_add_made(inclusion->result, "\n#endif", at);
}

static void add_part(const Inclusion *inclusion, Span part, const Draft *draft)
{
    if (draft)
        fk_draft_add_part(inclusion->result, draft, part);
    else
        fk_draft_add_source(inclusion->result, part);
}

/* The text is that of the draft, or of a source if that is NULL. */
static void add_text(Inclusion *inclusion, Span text, const Draft *draft)
{
    Scanner scanner = {.language = inclusion->includer.language, .at = text.start};
    fk_scan(&scanner);
    for (Directive directive; next_directive(&scanner, &directive);) {
        DirectiveKind kind = directive.kind;
        if (kind == ELSE || kind == ENDIF)
            end_arm(inclusion);
        if (kind == IF || kind == ELSE)
            begin_arm(inclusion);
        const char *substitute = kind == PRAGMA_ONCE ? take_only_once(inclusion) : NULL;
        if (kind != INCLUDE && !substitute)
            continue;

        add_part(inclusion, (Span){text.start, directive.whole.start}, draft);
        text.start = directive.whole.end;
        Location at = draft ? fk_draft_origin(draft, directive.whole.start) : directive.whole.start;
        if (substitute)
            fk_draft_add_made(inclusion->result, substitute, at);
        else
            add_file(inclusion, directive.name, at);
    }
    add_part(inclusion, text, draft);
}

static void expand(Inclusion *inclusion, Draft *text)
{
    inclusion->count = 0;
    inclusion->arm = NEW(inclusion->job, Arm);
    for (size_t i = 0; i < inclusion->uses.count; i++)
        inclusion->uses.items[i]->taken_in = NULL;
    fk_draft_clear(inclusion->result);
    add_text(inclusion, fk_draft_text(text), text);
}

void fk_expand_includes(Includer includer, Draft *text, Draft *result)
{
    Inclusion inclusion = {.includer = includer,
                           .job = includer.folder->job,
                           .result = result,
                           .chain = {includer.file}};
    expand(&inclusion, text);
    /* That a file needs a guard shows only at its second copy. */
    if (inclusion.guard_count)
        expand(&inclusion, text);
}
