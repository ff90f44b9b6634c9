/* One variant of a template: its name and its text.
 *
 * Keys are replaced one after another, in the order in which they are written, and each in what the
 * earlier ones left. One pass for all keys would be faster, but existing templates count on this.
 */
#include "embed/template.h"

/* Finds the first use of `key` in `text` from `rest` on. */
typedef bool Finder(Span text, const char *rest, const char *key, Span *use);

static bool is_word_boundary(Span text, const char *at)
{
    return (at > text.start && is_word_character(at[-1])) != is_word_character(*at);
}

static bool find_word(Span text, const char *rest, const char *key, Span *use)
{
    for (const char *at = rest; *key && (at = find_in((Span){at, text.end}, key)); at++) {
        *use = (Span){at, at + strlen(key)};
        if (is_word_boundary(text, use->start) && is_word_boundary(text, use->end))
            return true;
    }
    return false;
}

/* A NULL key stands for any identifier. */
static bool find_placeholder(Span text, const char *rest, const char *key, Span *use)
{
    for (const char *at = rest; (at = find_in((Span){at, text.end}, "{{")); at++) {
        const char *name = skip_space(at + 2);
        if (key ? !starts_with(name, key) : skip_identifier(name) == name)
            continue;
        const char *close = skip_space(key ? name + strlen(key) : skip_identifier(name));
        if (starts_with(close, "}}")) {
            *use = (Span){at, close + 2};
            return true;
        }
    }
    return false;
}

static void replace(Draft *text, Draft *spare, Finder *find, const char *key, Draft *value)
{
    Span whole = fk_draft_text(text);
    const char *rest = whole.start;
    fk_draft_clear(spare);
    for (Span use; find(whole, rest, key, &use); rest = use.end) {
        fk_draft_add_part(spare, text, (Span){rest, use.start});
        fk_draft_add_part(spare, value, fk_draft_text(value));
    }
    if (rest == whole.start)
        return;
    fk_draft_add_part(spare, text, (Span){rest, whole.end});
    Draft old = *text;
    *text = *spare;
    *spare = old;
}

static Span find_snippet(const Template *template, const PythonValue *wanted)
{
    const char *name = fk_python_print(template->job, wanted);
    for (size_t i = template->snippets.count; i-- > 0;)
        if (strcmp(template->snippets.items[i].name->text, name) == 0)
            return template->snippets.items[i].text;
    fk_fail(template->job, FK_ERROR_LINK, wanted->at,
            "there is no #decl(%s) in this file's DECLS block or in a .tmpl file", name);
}

static Draft gather_snippets(const Template *template, const PythonValue *list)
{
    Draft snippets = {.text.job = template->job};
    for (size_t i = 0; list && i < list->items.count; i++) {
        fk_draft_add_source(&snippets, find_snippet(template, list->items.items[i]));
        fk_draft_add_made(&snippets, "\n\n", list->items.items[i]->at);
    }
    return snippets;
}

static void set_to_value(Draft *draft, const PythonValue *value)
{
    fk_draft_clear(draft);
    fk_draft_add_made(draft, fk_python_print(draft->text.job, value), value->at);
}

/* A draft for each entry of REPLS, with REPL_TEMPLATES applied. */
static Draft *make_values(const Template *template, const PythonValue *entries)
{
    const PythonValue *replacements = template->replacements;
    Draft *values = NEW_ARRAY(template->job, Draft, entries->items.count);
    Draft replacement = {.text.job = template->job}, spare = replacement;
    for (size_t i = 0; i < entries->items.count; i++) {
        values[i].text.job = template->job;
        set_to_value(&values[i], entries->items.items[i]);
        for (size_t k = 0; replacements && k < replacements->items.count; k++) {
            const PythonValue *entry = replacements->items.items[k];
            set_to_value(&replacement, entry);
            replace(&values[i], &spare, find_word, entry->key->text, &replacement);
        }
    }
    return values;
}

/* NULL if REPLS lacks the key. */
static Draft *value_of(const Variant *variant, const char *key)
{
    for (size_t i = 0; variant->entries && i < variant->entries->items.count; i++)
        if (strcmp(variant->entries->items.items[i]->key->text, key) == 0)
            return &variant->values[i];
    return NULL;
}

/* Such as "_f16_f32"; empty if REPLS has none of the keys for types. */
static const char *suffix_from_types(const Variant *variant)
{
    static const char *const pairs[][2] = {{"SRC0_TYPE", "SRC1_TYPE"}, {"SRC_TYPE", "DST_TYPE"}};
    Job *job = variant->template->job;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Draft *first = value_of(variant, pairs[i][0]), *second = value_of(variant, pairs[i][1]);
        if (first && second)
            return fk_format_string(job, "_%s_%s", fk_text_string(&first->text),
                                    fk_text_string(&second->text));
    }
    Draft *only = value_of(variant, "TYPE");
    return only ? fk_format_string(job, "_%s", fk_text_string(&only->text)) : "";
}

Variant fk_variant_make(const Template *template, const PythonValue *dictionary, const char *base)
{
    Job *job = template->job;
    Variant variant = {.template = template,
                       .snippets = fk_python_get(dictionary, "DECLS"),
                       .entries = fk_python_get(dictionary, "REPLS")};
    if (variant.entries)
        variant.values = make_values(template, variant.entries);

    const PythonValue *name = fk_python_get(dictionary, "SHADER_NAME");
    const PythonValue *suffix = fk_python_get(dictionary, "SHADER_SUFFIX");
    variant.named_at = (name ? name : suffix ? suffix : dictionary)->at;
    if (name)
        variant.name = fk_python_print(job, name);
    else if (suffix)
        variant.name = fk_format_string(job, "%s_%s", base, fk_python_print(job, suffix));
    else
        variant.name = fk_format_string(job, "%s%s", base, suffix_from_types(&variant));
    return variant;
}

void fk_variant_fill(const Variant *variant, Draft *text, Draft *spare)
{
    fk_draft_clear(text);
    fk_draft_add_source(text, variant->template->shader);
    Draft snippets = gather_snippets(variant->template, variant->snippets);
    replace(text, spare, find_word, "DECLS", &snippets);
    for (int round = 0; variant->entries && round < 2; round++)
        for (size_t i = 0; i < variant->entries->items.count; i++)
            replace(text, spare, find_placeholder, variant->entries->items.items[i]->key->text,
                    &variant->values[i]);
}

static bool is_key_of_any_variant(const Template *template, Span placeholder)
{
    Span name = trimmed((Span){placeholder.start + 2, placeholder.end - 2});
    const char *key = fk_job_copy(template->job, name.start, span_size(name));
    for (size_t i = 0; i < template->variants->items.count; i++)
        if (fk_python_get(fk_python_get(template->variants->items.items[i], "REPLS"), key))
            return true;
    return false;
}

void fk_variant_check_filled(const Variant *variant, Draft *text)
{
    Span whole = fk_draft_text(text);
    for (Span use = {.end = whole.start}; find_placeholder(whole, use.end, NULL, &use);)
        if (is_key_of_any_variant(variant->template, use))
            fk_fail(text->text.job, FK_ERROR_LINK, fk_draft_origin(text, use.start),
                    "the placeholder %.*s is left over in the variant %s; only one that is in no "
                    "variant's REPLS is kept for the host",
                    (int)span_size(use), use.start, variant->name);
}
