/* Checks on errors and text. They print with stdio, since cmocka cuts a long message short. */
#include <stdio.h>
#include <string.h>

#include "support/internal.h"

/* The later lines quote the source, where nearly any piece could be found. */
static bool first_line_has(const char *message, const char *piece)
{
    const char *found = strstr(message, piece);
    return found && (size_t)(found - message) <= strcspn(message, "\n");
}

const char *error_mismatch(const fk_error *error, Failure expected)
{
    if (error->status == expected.status && (!expected.line || error->line == expected.line) &&
        (!expected.text || first_line_has(error->message, expected.text)))
        return NULL;
    if (expected.status == FK_OK)
        return test_format("unexpected error (status %d):\n%s", (int)error->status, error->message);
    return test_format("expected status %d at line %d with \"%s\", but got status %d:\n%s",
                       (int)expected.status, expected.line, expected.text ? expected.text : "",
                       (int)error->status, error->status ? error->message : "no error");
}

void assert_error(const fk_error *error, Failure expected, Caller caller)
{
    const char *problem = error_mismatch(error, expected);
    if (problem) {
        fprintf(stderr, "%s\n", problem);
        fail_at(caller);
    }
}

void assert_piece(const char *text, const char *piece, bool present, Caller caller)
{
    if (!text || (strstr(text, piece) != NULL) != present) {
        fprintf(stderr, "\"%s\" should %sbe in:\n%s\n", piece, present ? "" : "not ",
                text ? text : "(NULL)");
        fail_at(caller);
    }
}
