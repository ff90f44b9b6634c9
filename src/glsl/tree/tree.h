/* The typed tree that the parser builds, the passes rewrite and the writer prints.
 *
 * Names are resolved to pointers, so moving code can never capture one; the writer makes them
 * distinct at the end. An Expr or a Stmt stands in one place only: clone it to use it twice. */
#ifndef FK_GLSL_TREE_TREE_H
#define FK_GLSL_TREE_TREE_H

#include <fragkit/generate.h>

#include "base/range.h"
#include "base/table.h"
#include "glsl/tree/builtin.h"
#include "glsl/tree/fault.h"
#include "glsl/tree/restraints.h"
#include "glsl/tree/target.h"
#include "glsl/tree/token.h"
#include "layout/traits.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Var Var;
typedef struct Function Function;

/* Walks a list of statements, variables or functions by their `next`. */
#define FOR_EACH(Type, item, first) for (Type *item = (first); item; item = item->next)

typedef enum Storage {
    VAR_LOCAL,
    VAR_IN, /* the three kinds of function parameter */
    VAR_OUT,
    VAR_INOUT,
    VAR_GLOBAL,
    VAR_UNIFORM, /* a kernel's parameter, or an input's sampler */
    VAR_VARYING,
    VAR_OUTPUT, /* a colour attachment */
    VAR_GL      /* gl_FragCoord: read-only, and never declared or renamed */
} Storage;

struct Var {
    const Name *name;
    const Type *type;
    Location at;
    Storage storage;
    bool read_only;
    bool is_rank;      /* RANK_A, which sizes an array as 1 for a scalar */
    bool is_size;      /* its `value` is, as an Expr's may be */
    bool is_unnamed;   /* a parameter that has its name from us */
    bool is_private;   /* a global of our own routines: needs neither zeroing nor resetting */
    bool is_invariant; /* an output that is declared so */
    /* Of a `const` variable. A reference to one counts as a constant. */
    const Scalar *value;
    /* Of a VAR_GLOBAL without a value: what it starts as. NULL once the entry sets it itself. */
    Expr *initialiser;
    const fk_binding *input; /* of an input's sampler */
    const Function *owner;   /* of a kernel's global: its process, or what computes its block */
    const Scalar *defaults;  /* of a parameter that has any */
    const int *extents;      /* of idx and the like: what each of its elements stays below */
    const Range *bounds;     /* of each scalar of a parameter, if the host has given them */
    int attachment;          /* of a VAR_OUTPUT */

    Var *next;               /* in Module.globals */
    unsigned linked;         /* the linker's mark */
    const Name *output_name; /* set by the writer */

    Expr *substitute;  /* NULL except while cloning (passes/tools/walk.h) */
    int reads, writes; /* the survey's */
};

/* An argument of a writing node that names storage is an "l-value": a variable under any chain
 * of INDEX, FIELD and SWIZZLE. */
typedef enum ExprKind {
    EXPR_CONSTANT,  /* `value`, of any type without a sampler */
    EXPR_VAR,       /* `var` */
    EXPR_UNARY,     /* `op` is MINUS, NOT or COMPLEMENT */
    EXPR_BINARY,    /* `op`; AND and OR may skip args[1] */
    EXPR_ASSIGN,    /* args[0] = args[1] if `op` is ASSIGN; else `op` is the plain operator */
    EXPR_PREFIX,    /* `op` is INCREMENT or DECREMENT */
    EXPR_POSTFIX,   /* likewise */
    EXPR_SELECT,    /* args[0] ? args[1] : args[2] */
    EXPR_SEQUENCE,  /* args[0], args[1] */
    EXPR_CALL,      /* `function` */
    EXPR_BUILTIN,   /* `builtin` */
    EXPR_CONSTRUCT, /* of `type`; conversions too */
    EXPR_INDEX,     /* args[0][args[1]] */
    EXPR_FIELD,     /* `field` of args[0] */
    EXPR_SWIZZLE    /* as many of `swizzle` as the type has rows */
} ExprKind;

struct Expr {
    uint8_t kind;     /* ExprKind */
    uint8_t op;       /* TokenKind */
    uint8_t hoisting; /* how far passes/tools/hoist.c has got with it */
    bool may_fault;   /* the prover could not rule that out */
    bool is_size;     /* a constant that comes from a tensor's size, with Module.uniform_sizes */
    uint16_t height;  /* as built, against MAX_TREE_HEIGHT */
    int count;        /* of `args` */
    const Type *type;
    Location at;
    union {
        const Scalar *value; /* type->scalars of them */
        Var *var;
        Function *function;
        Builtin builtin;
        int field;
        uint8_t swizzle[4];
    };
    Expr *args[]; /* evaluated in this order */
};

/* A list of statements is a scope, and is NULL when empty. */
typedef enum StmtKind {
    STMT_EXPR,    /* `expr` */
    STMT_DECLARE, /* `var`, and `expr` if it has an initialiser */
    STMT_BLOCK,   /* `body` */
    STMT_IF,      /* `expr`, `body`, `otherwise` */
    STMT_LOOP,    /* for (`init`; `expr`; `step`) `body`, with any part missing; or do-while */
    STMT_SWITCH,  /* on `expr`; the labels are statements of `body` itself */
    STMT_CASE,    /* `expr` is an EXPR_CONSTANT, or NULL for default */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN, /* `expr`, if any */
    STMT_DISCARD
} StmtKind;

/* How often a loop's body is entered, each time the loop is (passes/analysis/loops.h). The
 * condition may be evaluated once more than that. */
typedef struct Trips {
    bool is_set;      /* the rest is set */
    bool exits_early; /* something other than a counter may end the loop */
    double least;
    double most;                   /* INFINITY if there is no telling */
    double known;                  /* `least`, averaged over the times that the loop is entered */
    struct LoopFindings *findings; /* the latest analysis's details */
} Trips;

struct Stmt {
    StmtKind kind;
    bool test_last; /* a do-while */
    bool unroll;    /* marked @unroll */
    bool runs_once; /* a loop of our making, there only to be jumped out of */
    Location at;
    Stmt *next;
    Var *var;
    Expr *expr, *step;
    Stmt *init; /* any statements; the writer moves them out if they do not fit in the header */
    Stmt *body, *otherwise;
    Trips trips;
};

/* What a function's body may hold, so that passes can skip the functions that do not concern
 * them. The parser sets the first of these, and the survey brings them up to date. */
typedef enum Feature {
    HAS_LOOP = 1 << 0,
    HAS_UNROLL = 1 << 1,
    HAS_SWITCH = 1 << 2,
    HAS_DISCARD = 1 << 3,
    HAS_BARE_DECLARATION = 1 << 4, /* a local with no initialiser */
    /* These are set by the survey alone. */
    HAS_INLINE_CALL = 1 << 5,
    HAS_SIZE_CALL = 1 << 6,  /* of a function with `sizes` */
    HAS_ORDER_RISK = 1 << 7, /* an expression that passes/simplify/order.c has to look at */
    SURVEYED_FEATURES = (1 << 8) - 1,
    /* Set by fk_count_all_trips: a loop in a callee that is not trusted, at any depth. */
    HAS_CALLED_LOOP = 1 << 8,
    HAS_INLINED_CODE = 1 << 9 /* set by the inliner */
} Feature;

/* The built-in routines whose meaning a pass knows. The registry tells them by their names. */
typedef enum Role {
    ROLE_NONE,
    ROLE_LANE,        /* picks a component of a texel */
    ROLE_QUOTIENT,    /* divides ints that are not negative */
    ROLE_WRAP,        /* brings an index into a size */
    ROLE_EXPECTATION, /* states what an operator expects of its data */
    ROLE_DIVIDES      /* by a number of the user's */
} Role;

struct Function {
    const Name *name;
    const Name *label; /* if set, what to call it in the shader */
    const Type *result;
    Location at;
    Var **params;
    int param_count;
    Stmt *body;
    unsigned features;
    bool is_inline;
    bool must_inline; /* the target cannot express it, so it is inlined even with minimal passes */
    /* One of our own routines. It initialises what it reads, returns on every path, keeps its
     * indices in range and gives % no negative operand, so it needs no zeroing and no guards. */
    bool is_trusted;
    Role role;
    bool is_repeated; /* A kernel's process that the entry may call several times. */
    /* A user wrote it, or part of it, and has not asked for `unchecked`. */
    bool is_checked;
    /* For dim_A and dim_out: a call with a constant axis folds to one of these sizes. */
    const fk_shape *sizes;
    /* For a routine that reads this input at indices of the caller's choosing. */
    const fk_binding *reads_input;
    bool is_the_references; /* Such a routine keeps the reference's meaning, and is not checked. */

    /* Set by fk_link. */
    Function *next;             /* in Module.functions */
    VECTOR(Function *) callees; /* once for each call */
    unsigned linked;            /* the linker's mark */
    bool is_on_path;            /* likewise */
    struct Routine *routine;    /* the linker's own record */

    const Name *output_name; /* set by the writer */

    /* The passes' own (passes/analysis/analysis.h). */
    size_t passes_done;
    unsigned current;      /* the analyses that are not stale */
    unsigned surveyed_in;  /* which of the module's rounds of surveys, from 1; 0 before the first */
    size_t fingerprint;    /* of the body that was surveyed, in a debug build */
    bool has_effects;      /* it writes a global or discards, itself or through a callee */
    bool reads_globals;    /* that can change, likewise */
    struct Effort *effort; /* of compiling one call (passes/analysis/effort.h) */
    struct Weight *weight; /* of its body, were it inlined (passes/vectorise/vectorise.h) */
};

/* A place where a checker can find a fault. */
typedef struct FaultSite {
    FaultKind kind;
    Location at;
    int stage;               /* the number of its kernel in a fused shader; -1 if that is open */
    const fk_binding *input; /* FAULT_TENSOR_INDEX */
    const Type *indexed;     /* FAULT_ARRAY_INDEX: the array, matrix or vector */
    const Function *size;    /* FAULT_AXIS: dim_A or dim_out */
    fk_storage storage;      /* FAULT_STORAGE */
    bool is_some_loop;       /* FAULT_LOOP: it stands for any that has no site of its own */
} FaultSite;

/* A size that the text does not spell out. */
typedef struct SizeVariable {
    const void *origin; /* where its value was found */
    int value;
    Var *var, *inverse; /* the int, and 1.0 over it */
} SizeVariable;

typedef struct Module {
    Job *job;
    Names *names;
    const Target *target;
    fk_limits limits; /* with the defaults filled in; 0 is still "no limit" */
    const DeviceTraits *traits;
    fk_passes passes;
    bool safe, check, unchecked, minify, uniform_sizes;

    /* passes/guard/meter.c */
    int max_operations; /* 0 for no limit, and then the next two are not set */
    double operations;  /* the most that one element takes */
    bool is_metered;    /* It may reach the limit, so its loops count what they spend. */

    /* For the runtime */
    bool is_tried, has_bypass; /* passes/fit/bypass.c */
    unsigned restraints;

    /* A checker is a shader that reports faults and no results. With `check` it looks for all of
     * them, and else for the `doubts` of the real shader. */
    unsigned reports;          /* the kinds; none for a real shader */
    int report_words;          /* the ints that a fragment has to tell of a fault */
    bool defers_faults;        /* One that is certain is left to a checker all the same. */
    const char *const *labels; /* for each kernel, what messages say instead of a line; or NULL */
    Doubts doubts;             /* set by the prover */
    unsigned loop_causes;      /* on which the trips of loops depend */

    Function *main;  /* the shader's, of our making */
    Function *entry; /* the kernel's `process` or `main` */
    Function *block; /* what `main` calls once before the entry, if anything (link/block.h) */
    int lanes;       /* how many times `main` calls the entry */
    const struct Calls *calls;  /* and with what; NULL once `main` is rewritten (codegen/calls.h) */
    fk_shape shape;             /* that the indices of the entry range over */
    const struct Grid *grid;    /* their texels, as `main` counts them */
    const char *position_title; /* what a message calls those indices; NULL leaves them out */
    bool computes_elements;     /* the entry, and not texels */
    fk_storage checked_storage; /* of an output whose results may not fit; else `auto` */

    /* Set by fk_link: what `main` reaches. */
    Function *functions; /* each after its callees, `main` last */
    Var *globals;
    struct Linker *linker;

    unsigned current;          /* the analyses of the whole that are not stale */
    unsigned outdated_surveys; /* the rounds of them that are over */
    bool inlines_entry, needs_fences;

    /* The most iterations of one element before it was vectorised; else 0. */
    double scalar_iterations;

    /* A compact shader has loops where it would else be spelled out, for @unroll and for zeros, and
     * spares the driver the copying of large arrays. */
    bool is_compact, could_be_compact;
    bool has_costly_lanes;  /* They make it much slower to compile than one element would be. */
    Location unrolled_at;   /* the @unroll that has added most */
    size_t unrolled_growth; /* the nodes that it has added */

    /* Set if it was vectorised. */
    double saved_operations; /* of the driver's Effort; unrolling can make it negative */
    bool feeds_lanes;        /* Some A() is fetched for each lane apart. */
    bool has_unrolled;       /* to merge reads */
    bool mostly_reads;       /* before that, reading inputs was most of the work */

    VECTOR(SizeVariable) sizes; /* in the end, what `size_uniform` holds */
    Var *size_uniform;
    Var *row_uniform; /* passes/fit/position.c */

    VECTOR(FaultSite) sites;
    size_t simulated;               /* nodes that the loop analysis has evaluated trip by trip */
    size_t traced;                  /* steps taken to find what needs a zero */
    size_t growth;                  /* nodes added by passes, against MAX_GROWTH_NODES */
    struct ArrayType **array_types; /* a hash table, so that equal types are one */
} Module;

static inline bool fk_has_guards(const Module *module)
{
    return module->safe || module->reports;
}

static inline bool fk_ends_loops(const Module *module)
{
    return module->safe || module->max_operations;
}

/* Whether it is a checker that has guards within the kernel, and not only on its results. */
static inline bool fk_guards_kernel(const Module *module)
{
    return module->reports & ~FAULT_BIT(FAULT_STORAGE);
}

/* A checker has an attachment for each. That of `check` is drawn by hosts too, so it has one, as
 * has any other that is drawn word by word before a run. */
static inline int fk_words_per_draw(const Module *module)
{
    int room =
        module->check || (module->reports & FAULT_BIT(FAULT_WORK)) ? 1 : module->limits.outputs;
    return module->report_words < room ? module->report_words : room;
}

/* Building (glsl/tree/tree.c). These trust their arguments' types, and fold nothing. */

const Type *fk_array_type(Module *module, const Type *element, int length, Location at);

Var *fk_var_new(Module *module, const Name *name, const Type *type, Storage storage, Location at);

/* One of our making: a global is private, and what comes from outside the shader is read-only. */
Var *fk_own_var(Module *module, const char *name, const Type *type, Storage storage, Location at);

/* `args` may be NULL, to be filled in later. */
Expr *fk_expr_new(Module *module, ExprKind kind, const Type *type, Location at, Expr *const *args,
                  int count);
Expr *fk_constant(Module *module, const Type *type, const Scalar *value, Location at); /* copies */
Expr *fk_zero(Module *module, const Type *type, Location at);
Expr *fk_int(Module *module, int value, Location at);
Expr *fk_bool(Module *module, bool value, Location at);
Expr *fk_var_ref(Module *module, Var *var, Location at);
Expr *fk_unary(Module *module, TokenKind op, Expr *operand);
Expr *fk_binary(Module *module, TokenKind op, Expr *left, Expr *right);
Expr *fk_assign(Module *module, Expr *target, Expr *value);
Expr *fk_select(Module *module, Expr *condition, Expr *then, Expr *otherwise);
Expr *fk_index(Module *module, Expr *base, Expr *index);
Expr *fk_field(Module *module, Expr *base, int field);
Expr *fk_convert(Module *module, const Type *type, Expr *value); /* unless it has that type */
Expr *fk_call(Module *module, Function *function, Expr *const *args, Location at);
Expr *fk_builtin(Module *module, Builtin builtin, const Type *type, Expr *const *args, int count,
                 Location at);

/* The type of `left op right`, or NULL if the operator does not take them. */
const Type *fk_binary_type(TokenKind op, const Type *left, const Type *right);

Stmt *fk_stmt_new(Module *module, StmtKind kind, Location at);
Stmt *fk_expr_stmt(Module *module, Expr *expr);
Stmt *fk_declare(Module *module, Var *var, Expr *initialiser);
Stmt *fk_if(Module *module, Expr *condition, Stmt *body, Stmt *otherwise);

/* `for (int name = 0; name < count; name++)`, with no body yet. Its counter is `init->var`. */
Stmt *fk_counted_loop(Module *module, const char *name, int count, Location at);

/* A list being built. Zeroed, it is empty. */
typedef struct StmtList {
    Stmt *first, *last;
} StmtList;

/* Adds one statement, cutting it from whatever followed it. */
void fk_append(StmtList *list, Stmt *stmt);
void fk_append_all(StmtList *list, Stmt *first);
/* The one list followed by the other. Either may be empty. */
Stmt *fk_join(Stmt *first, Stmt *rest);

/* The components of a constant, or of a reference to a const variable; else NULL. One that
 * fk_is_size may become a uniform, so code that is rewritten by its value serves one shape only. */
static inline const Scalar *fk_value_of(const Expr *expr)
{
    if (expr->kind == EXPR_CONSTANT)
        return expr->value;
    return expr->kind == EXPR_VAR ? expr->var->value : NULL;
}

static inline bool fk_is_size(const Expr *expr)
{
    return expr->kind == EXPR_VAR ? expr->var->is_size : expr->is_size;
}

/* A constant that stands for one of those two. */
Expr *fk_constant_of(Module *module, const Expr *expr);

/* Whether an integer operand may have this value in any component, by its text alone. */
bool fk_may_be(const Expr *operand, int value);

/* These two are for an EXPR_BINARY or an EXPR_ASSIGN. */
static inline bool fk_divides_integers(const Expr *expr)
{
    return (expr->op == TOKEN_SLASH || expr->op == TOKEN_PERCENT) && fk_is_integer(expr->type);
}

static inline bool fk_may_divide_by_zero(const Expr *expr)
{
    return fk_divides_integers(expr) && fk_may_be(expr->args[1], 0);
}

/* The variable at the bottom of a chain of INDEX, FIELD and SWIZZLE; NULL if there is none. */
Var *fk_root_var(const Expr *expr);

/* Whether the node writes to its argument number `index`, which is then an l-value. */
bool fk_writes_argument(const Expr *expr, int index);

#endif
