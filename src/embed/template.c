/* Takes a template apart: its blocks, its snippets and its list of variants. */
#include "embed/template.h"

/* What stands before "(NAME)" at the two ends of a block or a snippet. */
typedef struct Markers {
    const char *opening, *closing;
} Markers;

static const Markers BLOCK = {"#define", "#end"}, SNIPPET = {"#decl", "#enddecl"};

typedef struct Marker {
    Span whole, name;
} Marker;

/* The first `word(NAME)` in the text. */
static bool find_marker(Span text, const char *word, Marker *marker)
{
    for (const char *at; (at = find_in(text, word)); text.start = at + 1) {
        const char *open = at + strlen(word);
        const char *close = open + strcspn(open, ")#\r\n");
        if (*open == '(' && *close == ')' && close < text.end) {
            *marker = (Marker){{at, close + 1}, trimmed((Span){open + 1, close})};
            return true;
        }
    }
    return false;
}

static bool find_named(Span text, const char *word, Span name, Marker *marker)
{
    for (; find_marker(text, word, marker); text.start = marker->whole.end)
        if (span_size(marker->name) == span_size(name) &&
            memcmp(marker->name.start, name.start, span_size(name)) == 0)
            return true;
    return false;
}

/* A marker that is never closed is a mistake if it starts a line, and else a mere mention. */
static bool find_closing(Job *job, Span text, Markers markers, Marker opening, Marker *closing)
{
    if (find_named((Span){opening.whole.end, text.end}, markers.closing, opening.name, closing))
        return true;
    if (starts_line(text.start, opening.whole.start))
        fk_fail(job, FK_ERROR_SYNTAX, opening.whole.start,
                "this block is not closed; expected %s(%.*s)", markers.closing,
                (int)span_size(opening.name), opening.name.start);
    return false;
}

static Span between(Marker opening, Marker closing)
{
    return trimmed((Span){opening.whole.end, closing.whole.start});
}

static bool find_block(Job *job, const Source *file, const char *name, Span *block)
{
    Span text = span_of(file->text);
    Marker opening, closing;
    if (!find_named(text, BLOCK.opening, span_of(name), &opening) ||
        !find_closing(job, text, BLOCK, opening, &closing))
        return false;
    *block = between(opening, closing);
    return true;
}

static Location find_repeated_block(const Source *file)
{
    Span text = span_of(file->text), rest = text;
    for (Marker opening, closing; find_marker(rest, BLOCK.opening, &opening);
         rest.start = opening.whole.end)
        if (starts_line(text.start, opening.whole.start) &&
            find_named((Span){text.start, opening.whole.start}, BLOCK.closing, opening.name,
                       &closing))
            return opening.whole.start;
    return NULL;
}

bool fk_is_template(Job *job, const Source *file)
{
    Span text = span_of(file->text), rest = text, block;
    for (Marker opening, closing; find_marker(rest, BLOCK.opening, &opening);
         rest.start = opening.whole.end)
        find_closing(job, text, BLOCK, opening, &closing);
    return find_block(job, file, "VARIANTS", &block);
}

void fk_read_snippets(Names *names, Span text, Snippets *snippets)
{
    Span rest = text;
    for (Marker opening, closing; find_marker(rest, SNIPPET.opening, &opening);) {
        rest.start = opening.whole.end;
        if (!find_closing(names->job, text, SNIPPET, opening, &closing))
            continue;
        const Name *name = fk_intern(names, opening.name.start, span_size(opening.name));
        PUSH(names->job, *snippets, ((Snippet){name, between(opening, closing)}));
        rest.start = closing.whole.end;
    }
}

/* A value that is left out passes. */
static void require(Job *job, const PythonValue *value, PythonKind kind, const char *what)
{
    if (value && value->kind != kind && !(kind == PYTHON_LIST && value->kind == PYTHON_TUPLE))
        fk_fail(job, FK_ERROR_SYNTAX, value->at, "%s must be a %s", what,
                kind == PYTHON_LIST ? "list" : "dictionary");
}

static const PythonValue *read_variants(Names *names, Span block)
{
    const PythonValue *variants = fk_python_parse(names, block);
    require(names->job, variants, PYTHON_LIST, "VARIANTS");
    for (size_t i = 0; i < variants->items.count; i++) {
        const PythonValue *variant = variants->items.items[i];
        require(names->job, variant, PYTHON_DICTIONARY, "a variant");
        require(names->job, fk_python_get(variant, "REPLS"), PYTHON_DICTIONARY, "REPLS");
        require(names->job, fk_python_get(variant, "DECLS"), PYTHON_LIST, "DECLS");
    }
    return variants;
}

Template fk_template_read(Names *names, const Source *file, const Snippets *shared)
{
    Job *job = names->job;
    Template template = {.job = job, .repeated_block = find_repeated_block(file)};
    Span block = {file->text, file->text};
    find_block(job, file, "VARIANTS", &block);
    template.variants = read_variants(names, block);
    if (!find_block(job, file, "SHADER", &template.shader))
        fk_fail(job, FK_ERROR_SYNTAX, block.start,
                "these variants have no shader; expected a block #define(SHADER)");

    if (find_block(job, file, "REPL_TEMPLATES", &block))
        template.replacements = fk_python_parse(names, block);
    require(job, template.replacements, PYTHON_DICTIONARY, "REPL_TEMPLATES");

    if (find_block(job, file, "DECLS", &block))
        fk_read_snippets(names, block, &template.snippets);
    for (size_t i = 0; i < shared->count; i++)
        PUSH(job, template.snippets, shared->items[i]);
    return template;
}
