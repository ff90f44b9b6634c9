/* What the files of the lowering share. */
#ifndef FK_PASSES_LOWER_PARTS_H
#define FK_PASSES_LOWER_PARTS_H

#include "passes/lower/lower.h"
#include "passes/tools/walk.h"

/* In one function ------------------------------------------------------------------------------ */

/* Fail the job if ES 1.00 has no way to say the node itself, or the type. (refuse.c) */
void fk_refuse_beyond_es100(Module *module, const Expr *expr);
void fk_refuse_type_beyond_es100(Module *module, const Type *type, Location at);

/* Each returns the node or its replacement. (integers.c) */
Expr *fk_lower_zero_divisor(Module *module, Expr *division);
Expr *fk_lower_remainder(Module *module, Expr *remainder, bool is_trusted);
Expr *fk_lower_constant_index(Module *module, Expr *indexing);

/* Likewise. `follows_c` is for pow and the hyperbolic functions. (builtins.c) */
Expr *fk_lower_builtin(Module *module, Expr *call, bool follows_c);

/* A call of the library routine that stands in for the node, with the node's arguments. Where
 * scalars stand beside vectors, they are widened to the node's type. (builtins.c) */
Expr *fk_call_in_place_of(Module *module, const char *routine, Expr *expr);

/* For ES 1.00. (textures.c) */
Expr *fk_lower_texture(Module *module, Expr *lookup);
bool fk_needs_texture_size(Builtin builtin);

/* On every target. True if it has hidden a float counter from the driver. (exits.c) */
bool fk_lower_exits(Module *module, const Stmt *loop, bool hides_floats);

/* Likewise for a function that gives a bool, which may end a loop of its caller. */
void fk_lower_predicate(Module *module, const Function *function);

/* The second also asks that ES 1.00 allows the header, and that no sum is rounded. (loops.c) */
bool fk_declares_float_counter(const Stmt *loop);
bool fk_counts_whole_numbers(const Stmt *loop);

/* Each appends what takes the statement's place. The statements within it are lowered already.
 * (switch.c, loops.c) */
void fk_lower_switch(Module *module, Stmt *stmt, StmtList *out);
void fk_lower_loop(Module *module, Stmt *loop, StmtList *out);

/* Whether control is still running through some statements. (flags.c) */
typedef struct Flag {
    Module *module;
    StmtList *out; /* where it is declared, as false, once it is needed */
    Location at;
    Var *var;
} Flag;

Expr *fk_flag_ref(Flag *flag);

/* Each jump of this kind that is in no loop or switch among the statements clears the flag instead,
 * and what follows runs only while it is set. A return must have no value. True if any did. */
bool fk_jumps_to_flag(Flag *flag, Stmt **list, StmtKind kind);

/* Moves a declaration to `outer`, where the ifs that follow can see it, and leaves its initialiser
 * behind in `inner` as an assignment. Any other statement goes to `inner`. */
void fk_split_declaration(Module *module, Stmt *stmt, StmtList *outer, StmtList *inner);

/* Whether it has more labels than a driver may nest. (depth.c) */
bool fk_is_long_switch(const Stmt *stmt);

/* In the whole module -------------------------------------------------------------------------- */

typedef enum HelperKind {
    HELPER_GET,   /* Element get(T items, int index), or get(int index) for a constant */
    HELPER_SET,   /* void set(inout T items, int index, Element value) */
    HELPER_COPY,  /* void copy(out T to, T from) */
    HELPER_EQUAL, /* bool equal(T a, T b) */
} HelperKind;

/* The functions and tables that are made for the module's own types and constants, each once. */
typedef struct Helpers {
    Module *module;
    Names keys;
    NameMap made;
    Set counters; /* of loops, which index an array with no helper */
    /* In the order in which they were made. Until finished, they use arrays as values. */
    VECTOR(Function *) functions;
    size_t finished;
    StmtList startup; /* what `main` must do before anything else */
} Helpers;

/* A call of the helper for the type of the first argument. (helpers.c) */
Expr *fk_helper_call(Helpers *helpers, HelperKind kind, Expr *const *args, Location at);

/* A global that holds the value of a constant with an array in it. (helpers.c) */
Var *fk_helper_table(Helpers *helpers, Expr *constant);

/* Appends statements that give the l-value a value. A constructor or a constant with an array in it
 * is taken apart, so it must not read the l-value, which has no effects. (helpers.c) */
void fk_append_filling(Module *module, StmtList *out, Expr *target, Expr *value);

/* (indices.c) */
bool fk_is_free_index(const Helpers *helpers, const Expr *expr);
void fk_lower_indexed_writes(Helpers *helpers, Function *function);
void fk_lower_indexed_reads(Helpers *helpers, Function *function);
void fk_lower_local_tables(Helpers *helpers, Function *function);

/* (arrays.c) */
bool fk_uses_array_as_value(const Expr *expr);
/* Callees first, since a result that holds an array becomes a parameter. */
void fk_lower_arrays(Helpers *helpers, Function *function);

#endif
