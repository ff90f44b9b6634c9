/* What the writer may leave out of a minified shader: spaces, digits, types and braces.
 *
 * Nothing is computed differently, so a driver builds the same program from it. The short names
 * are chosen in names.c. */
#include <math.h>

#include "glsl/write/writer.h"

/* The least range that ES 1.00 promises for an int of medium precision. */
enum { SMALL_INT_LIMIT = 1 << 10 };

static bool is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/* No other operator both ends an operation and starts an operand, and no word follows a number. */
void fk_keep_apart(Writer *writer, char first)
{
    Text *out = writer->out;
    if (!out->size)
        return;
    char last = out->bytes[out->size - 1];
    if (is_word_character(last) ? is_word_character(first)
                                : last == first && (first == '+' || first == '-'))
        fk_put_char(out, ' ');
}

void fk_write_tightly(Writer *writer, const char *tokens)
{
    for (tokens += strspn(tokens, " \n"); *tokens; tokens += strspn(tokens, " \n")) {
        size_t length = strcspn(tokens, " \n");
        fk_keep_apart(writer, *tokens);
        fk_put_bytes(writer->out, tokens, length);
        tokens += length;
    }
}

bool fk_is_small_whole_number(BaseType base, Scalar value, int *whole)
{
    if (base != BASE_FLOAT) {
        *whole = value.i;
        return value.u < SMALL_INT_LIMIT;
    }
    if (!(fabsf(value.f) < SMALL_INT_LIMIT))
        return false;
    *whole = (int)value.f;
    Scalar converted = {.f = (float)*whole};
    return converted.u == value.u; /* not so for -0.0 */
}

bool fk_can_share_declaration(const Var *first, const Var *second)
{
    return first->storage != VAR_OUTPUT && !first->value == !second->value &&
           fk_without_array(first->type) == fk_without_array(second->type);
}

static bool is_lone_statement(const Stmt *first)
{
    return first && !first->next && first->kind != STMT_DECLARE;
}

/* Whether an `else` after it would go to an `if` within it. */
static bool ends_in_open_if(const Stmt *stmt)
{
    while (is_lone_statement(stmt)) {
        if (stmt->kind == STMT_IF && !stmt->otherwise)
            return true;
        if (stmt->kind == STMT_IF)
            stmt = stmt->otherwise;
        else if (stmt->kind == STMT_LOOP && !stmt->test_last && fk_init_fits_header(stmt))
            stmt = stmt->body;
        else
            break;
    }
    return false;
}

bool fk_needs_braces(const Stmt *body, bool is_before_else)
{
    return body && (!is_lone_statement(body) || (is_before_else && ends_in_open_if(body)));
}
