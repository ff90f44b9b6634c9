/* The Python literals in which a template lists its variants. */
#ifndef FK_EMBED_PYTHON_H
#define FK_EMBED_PYTHON_H

#include "base/names.h"
#include "embed/span.h"

typedef enum PythonKind {
    PYTHON_STRING,
    PYTHON_CONSTANT, /* a number, True, False or None */
    PYTHON_LIST,
    PYTHON_TUPLE,
    PYTHON_DICTIONARY,
} PythonKind;

typedef struct PythonValue {
    PythonKind kind;
    Location at;
    const char *text;                   /* of a string, decoded; of a constant, as printed */
    const Name *key;                    /* of a value in a dictionary */
    VECTOR(struct PythonValue *) items; /* a repeated key keeps its first place and last value */
} PythonValue;

/* `block` is part of a source whose lines end in LF. */
const PythonValue *fk_python_parse(Names *names, Span block);

/* NULL if the dictionary lacks the key, or is NULL itself. */
const PythonValue *fk_python_get(const PythonValue *dictionary, const char *key);

/* As Python's str(). A list or a tuple may hold only constants and its own kind. */
const char *fk_python_print(Job *job, const PythonValue *value);

/* The number with this spelling and sign, as Python prints it. */
const char *fk_python_number(Job *job, Span spelling, bool negative);

#endif
