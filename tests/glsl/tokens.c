#include "glsl/tokens.h"

#include <stdio.h>

#include "base/text.h"
#include "glsl/preprocess/preprocess.h"

typedef struct Run {
    Job job;
    fk_source source;
    const char *tokens;
} Run;

static void preprocess(void *argument)
{
    Run *run = argument;
    Job *job = &run->job;
    const fk_source *given = &run->source;
    const Source *source = fk_source_add(job, given->name ? given->name : "kernel", given->text,
                                         given->size ? given->size : strlen(given->text), NULL);
    Names names = fk_names_make(job, NULL);
    KnownValue rank = {fk_name(&names, "RANK_A"), 2};
    TokenList list = fk_preprocess_source(job, &names, source,
                                          &(PreprocessOptions){&given->preprocess, &rank, 1, NULL});
    Text text = {.job = job};
    for (size_t i = 0; i < list.count; i++)
        fk_putf(&text, i ? " %s" : "%s", fk_token_text(job, &list.tokens[i]));
    run->tokens = test_format("%s", fk_text_string(&text));
}

const char *preprocessed(fk_source source, fk_error *error)
{
    Run run = {.job = {.error = error}, .source = source};
    fk_job_run(&run.job, preprocess, &run);
    fk_arena_free(&run.job.arena);
    return run.tokens;
}

void expect_tokens(fk_source source, const char *tokens, Caller caller)
{
    fk_error error = {0};
    const char *found = preprocessed(source, &error);
    assert_error(&error, (Failure){FK_OK, 0, NULL}, caller);
    _assert_string_equal(found, tokens, caller.file, caller.line);
}

void expect_fault(fk_source source, Failure failure, Caller caller)
{
    fk_error error = {0};
    preprocessed(source, &error);
    assert_error(&error, failure, caller);
}

const char *repeated(const char *pattern, int count)
{
    enum { NUMBER_ROOM = 12 };
    size_t room = 0;
    for (const char *c = pattern; *c; c++)
        room += *c == '$' || *c == '~' ? NUMBER_ROOM : 1;
    char *text = test_memory(room * (size_t)count + 1);
    char *end = text;
    for (int n = 1; n <= count; n++) {
        for (const char *c = pattern; *c; c++) {
            if (*c == '$' || *c == '~')
                end += snprintf(end, NUMBER_ROOM, "%d", *c == '$' ? n : n - 1);
            else
                *end++ = *c;
        }
    }
    return text;
}
