#include "glsl/tree/builtin.h"

typedef struct BuiltinRow {
    const char *name, *common, *es300;
} BuiltinRow;

static const BuiltinRow rows[BUILTIN_COUNT] = {
#define X(id, name, common, es300) [BUILTIN_##id] = {name, common, es300},
    BUILTINS(X)
#undef X
};

/* What the generic letters of one overload have been bound to so far. */
typedef struct Binding {
    int size;
    const Type *matrix, *texel;
} Binding;

static const Type *generic(BaseType base, int smallest, const Type *argument, Binding *binding)
{
    if (!binding->size && argument)
        binding->size = argument->rows;
    return binding->size >= smallest ? fk_vector_type(base, binding->size) : NULL;
}

static const Type *matrix(bool must_be_square, const Type *argument, Binding *binding)
{
    if (!binding->matrix && argument && fk_is_matrix(argument) &&
        (!must_be_square || argument->rows == argument->columns))
        binding->matrix = argument;
    return binding->matrix;
}

/* The type that a letter stands for, given the argument in its place; NULL for the result. */
static const Type *letter_type(char letter, const Type *argument, Binding *binding)
{
    switch (letter) {
    case 'f': return TYPE_FLOAT;
    case 'i': return TYPE_INT;
    case 'u': return TYPE_UINT;
    case 'b': return TYPE_BOOL;
    case 'p':
    case 'k': return fk_vector_type(BASE_INT, 2);
    case 'F':
    case 'o': return generic(BASE_FLOAT, 1, argument, binding);
    case 'I': return generic(BASE_INT, 1, argument, binding);
    case 'U': return generic(BASE_UINT, 1, argument, binding);
    case 'B': return generic(BASE_BOOL, 1, argument, binding);
    case 'V': return generic(BASE_FLOAT, 2, argument, binding);
    case 'J': return generic(BASE_INT, 2, argument, binding);
    case 'W': return generic(BASE_UINT, 2, argument, binding);
    case 'C': return generic(BASE_BOOL, 2, argument, binding);
    case 'v': return generic(BASE_FLOAT, 2, argument, &(Binding){0});
    case 'M':
    case 'Q': return matrix(letter == 'Q', argument, binding);
    case 's':
        binding->texel = argument && argument->base == BASE_SAMPLER ? argument->element : NULL;
        return binding->texel ? argument : NULL;
    case 'a': return &fk_layered_sampler_type;
    case 't': return binding->texel;
    default: return fk_vector_type(BASE_FLOAT, letter - '0');
    }
}

static const Type *match_overload(const char *letters, const Type *const *args, int count)
{
    Binding binding = {0};
    for (int i = 0; i < count; i++) {
        const Type *wanted = letter_type(letters[i + 1], args[i], &binding);
        if (!wanted || wanted != args[i])
            return NULL;
    }
    if (letters[0] != '?')
        return letter_type(letters[0], NULL, &binding);
    /* transpose, or outerProduct */
    return count == 1 ? fk_matrix_type(args[0]->rows, args[0]->columns)
                      : fk_matrix_type(args[1]->rows, args[0]->rows);
}

static const Type *match_any(const char *overloads, const Type *const *args, int count)
{
    while (*overloads) {
        int length = 1;
        while (overloads[length] > ' ')
            length++;
        const Type *result = length == count + 1 ? match_overload(overloads, args, count) : NULL;
        if (result)
            return result;
        overloads += length + (overloads[length] == ' ');
    }
    return NULL;
}

const Type *fk_builtin_result(Builtin builtin, int version, const Type *const *args, int count)
{
    const Type *result = match_any(rows[builtin].common, args, count);
    return result || version == 100 ? result : match_any(rows[builtin].es300, args, count);
}

const char *fk_builtin_name(Builtin builtin)
{
    return rows[builtin].name;
}

bool fk_builtin_in_es100(Builtin builtin)
{
    return rows[builtin].common[0] != '\0';
}

int fk_builtin_offset_argument(Builtin builtin)
{
    const char *offset = strchr(rows[builtin].es300, 'k');
    return offset ? (int)(offset - rows[builtin].es300) - 1 : -1;
}

TokenKind fk_comparison_of(Builtin builtin)
{
    switch (builtin) {
    case BUILTIN_LESS_THAN: return TOKEN_LESS;
    case BUILTIN_LESS_THAN_EQUAL: return TOKEN_LESS_EQUAL;
    case BUILTIN_GREATER_THAN: return TOKEN_GREATER;
    case BUILTIN_GREATER_THAN_EQUAL: return TOKEN_GREATER_EQUAL;
    case BUILTIN_EQUAL: return TOKEN_EQUAL;
    case BUILTIN_NOT_EQUAL: return TOKEN_NOT_EQUAL;
    default: return TOKEN_END;
    }
}
