/* The parser, as the linker sees it.
 *
 * A unit is one token list with a global scope of its own: the kernel, a library, or the text of
 * a provider. The kernel is parsed from top to bottom. A library is parsed one declaration at a
 * time, as names are needed, and a function's body only once it is reached. Whatever a unit does
 * not declare itself, the parser asks of the resolver. */
#ifndef FK_GLSL_PARSE_PARSE_H
#define FK_GLSL_PARSE_PARSE_H

#include "glsl/preprocess/preprocess.h"
#include "glsl/tree/tree.h"

typedef struct Unit Unit;

typedef enum SymbolKind { SYMBOL_VAR, SYMBOL_TYPE, SYMBOL_FUNCTION, SYMBOL_BLOCK } SymbolKind;

typedef struct Symbol {
    SymbolKind kind;
    int depth; /* of a local's scope */
    const Name *name;
    union {
        Var *var;
        const Type *type;
        Function *function; /* each overload is a symbol */
    };
    const void *owner;      /* a global's unit, or a local's parser */
    struct Symbol *next;    /* of the same name */
    struct Symbol *earlier; /* the local declared before this one */
} Symbol;

/* Where a function comes from. */
typedef struct Routine {
    Unit *unit;
    bool defined;
    const Token *body; /* its opening brace, until it has been parsed */
    Function *winner;  /* the linker's: the definition that users' calls of it go to */
} Routine;

typedef struct Call {
    const Name *name;
    Expr *const *args;
    int count;
    Location at;
} Call;

typedef struct Resolver {
    /* A variable or a type that the unit has not declared; NULL if there is none. */
    const Symbol *(*find)(Unit *unit, const Name *name, bool only_types, Location at);
    /* NULL leaves the call to GLSL's built-in functions. */
    Function *(*find_function)(Unit *unit, const Call *call);
    /* The variable that a declaration of a uniform, an input or an output stands for. */
    Var *(*bind)(Unit *unit, Var *declared);
    /* Told of each reference to a uniform, an input or an output. */
    void (*note_use)(Unit *unit, Var *var, Location at);
    /* Fails the job, for a name that nothing declares; `call` is NULL if it is not called. */
    void (*reject)(Unit *unit, const Name *name, const Call *call, Location at);
} Resolver;

/* What all the units of one module share. */
typedef struct Front {
    Module *module;
    const Resolver *resolver;
    NameMap globals, locals; /* to lists of symbols */
    int nesting;
    bool is_checked; /* what users' functions get as theirs */
    int stage;       /* which of the shader's kernels this is */
    /* The kernel's global initialisers that are not constant, as assignments. */
    StmtList startup;
    VECTOR(Function *) kernel_functions;
} Front;

typedef enum UnitKind { UNIT_BUILT_IN, UNIT_LIBRARY, UNIT_KERNEL } UnitKind;

struct Unit {
    Front *front;
    UnitKind kind;
    int precedence; /* the higher wins */
    TokenList tokens;
};

/* Parses all of the kernel, passing over its @shape, @reduce, @scan and @scatter. */
void fk_parse_kernel(Unit *unit);

/* Parses the one global declaration that starts at `first`, leaving any body for later. */
void fk_parse_declaration(Unit *unit, const Token *first);

/* Parses a body that was left for later. */
void fk_parse_body(Function *function);

/* Parses the "(...)" of a @shape, and returns the rank. */
int fk_parse_shape(Unit *unit, const Token *opening, int dims[FK_MAX_RANK]);

/* Parses ", 1, 2)": the constants after an annotation's first argument. Returns their count. */
int fk_parse_more_ints(Unit *unit, const Token *first, const char *what,
                       Expr *numbers[FK_MAX_RANK]);

/* Parses the "[...]" of an array. */
int fk_parse_length(Unit *unit, const Token *opening);

/* The token after the bracket that closes the one at `opening`, or the end. */
const Token *fk_skip_brackets(const Token *opening);

/* A unit's latest global of that name; NULL if there is none. */
Symbol *fk_find_global(const Unit *unit, const Name *name);

bool fk_takes_arguments(const Function *function, Expr *const *args, int count);

/* For messages: "f(float, int)". */
const char *fk_spell_call(Job *job, const Call *call);
const char *fk_function_text(Job *job, const Function *function);

/* Fails if the node is a call of dim_A or dim_out with a constant axis that does not exist. */
void fk_check_axis(Job *job, const Expr *expr);

#endif
