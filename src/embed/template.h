/* Variant templates: one file that makes many shaders. docs/shader-embedding.md has the format. */
#ifndef FK_EMBED_TEMPLATE_H
#define FK_EMBED_TEMPLATE_H

#include "embed/draft.h"
#include "embed/python.h"

typedef struct Snippet {
    const Name *name;
    Span text;
} Snippet;

typedef VECTOR(Snippet) Snippets; /* of those with one name, the last counts */

typedef struct Template {
    Job *job;
    const PythonValue *variants;     /* a list of dictionaries */
    const PythonValue *replacements; /* the REPL_TEMPLATES dictionary, or NULL */
    Snippets snippets;
    Span shader;
    Location
        repeated_block; /* the first that is ignored for having an earlier one's name, or NULL */
} Template;

/* Whether the file has a VARIANTS block. In any file, a block that is not closed is an error. */
bool fk_is_template(Job *job, const Source *file);

void fk_read_snippets(Names *names, Span text, Snippets *snippets);

/* The file's lines end in LF. `shared` are the folder's snippets. */
Template fk_template_read(Names *names, const Source *file, const Snippets *shared);

typedef struct Variant {
    const Template *template;
    const PythonValue *snippets, *entries; /* its DECLS and REPLS, or NULL */
    Draft *values;                         /* of the entries, with REPL_TEMPLATES applied */
    const char *name;
    Location named_at;
} Variant;

Variant fk_variant_make(const Template *template, const PythonValue *dictionary, const char *base);

/* Makes the variant's text, but for its includes, in `text`. `spare` is overwritten too. */
void fk_variant_fill(const Variant *variant, Draft *text, Draft *spare);

/* Fails on an {{identifier}} in the variant's finished text, if any variant has a value for it. The
 * others are for the host to fill. */
void fk_variant_check_filled(const Variant *variant, Draft *text);

#endif
