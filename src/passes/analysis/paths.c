/* Paths are counted as SwiftShader follows them. A branch with one arm adds none, but an `else`, a
 * `?:` that computes, a `case` and an early `return` each do. */
#include "passes/analysis/paths.h"

#include <math.h>

/* By how they end. */
typedef struct Paths {
    double onward, breaking, returning;
} Paths;

typedef struct PathCounter {
    TABLE(const double *) calls;
    LoopPaths most;
} PathCounter;

static const double most_counted = 1e30;

static bool is_ready_made(const Expr *expr)
{
    return expr->kind == EXPR_VAR || expr->kind == EXPR_CONSTANT ||
           (expr->kind == EXPR_SWIZZLE && is_ready_made(expr->args[0]));
}

static double paths_of_expr(const PathCounter *counter, const Expr *expr)
{
    if (!expr)
        return 1;
    Expr *const *args = expr->args;
    if (expr->kind == EXPR_SELECT && !(is_ready_made(args[1]) && is_ready_made(args[2])))
        return paths_of_expr(counter, args[0]) *
               (paths_of_expr(counter, args[1]) + paths_of_expr(counter, args[2]));
    const double *call = expr->kind == EXPR_CALL ? TABLE_GET(counter->calls, expr->function) : NULL;
    double count = call ? *call : 1;
    for (int i = 0; i < expr->count; i++)
        count *= paths_of_expr(counter, args[i]);
    return fmin(count, most_counted);
}

static Paths followed_by(Paths first, Paths then)
{
    return (Paths){fmin(first.onward * then.onward, most_counted),
                   fmin(first.breaking + first.onward * then.breaking, most_counted),
                   fmin(first.returning + first.onward * then.returning, most_counted)};
}

static Paths paths_of_list(PathCounter *counter, const Stmt *first, double entries);

static Paths paths_of_if(PathCounter *counter, const Stmt *stmt)
{
    Paths body = paths_of_list(counter, stmt->body, 1);
    if (!stmt->otherwise)
        return (Paths){fmax(body.onward, 1), body.breaking, body.returning};
    Paths other = paths_of_list(counter, stmt->otherwise, 1);
    return (Paths){body.onward + other.onward, body.breaking + other.breaking,
                   body.returning + other.returning};
}

static Paths paths_of_loop(PathCounter *counter, const Stmt *loop)
{
    Paths trip = paths_of_list(counter, loop->body, paths_of_expr(counter, loop->expr));
    trip = followed_by(trip, (Paths){.onward = paths_of_expr(counter, loop->step)});
    double count = trip.onward + trip.breaking + trip.returning;
    if (count > counter->most.count)
        counter->most = (LoopPaths){count, loop->at};
    return followed_by(paths_of_list(counter, loop->init, 1),
                       (Paths){fmax(trip.onward + trip.breaking, 1), 0, trip.returning});
}

/* Without its `expr`. */
static Paths paths_of_stmt(PathCounter *counter, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_IF: return paths_of_if(counter, stmt);
    case STMT_SWITCH: {
        Paths cases = paths_of_list(counter, stmt->body, 0);
        return (Paths){fmax(cases.onward + cases.breaking, 1), 0, cases.returning};
    }
    case STMT_BREAK:
    case STMT_CONTINUE: return (Paths){.breaking = 1};
    case STMT_RETURN: return (Paths){.returning = 1};
    default: return paths_of_list(counter, stmt->body, 1);
    }
}

static Paths paths_of_list(PathCounter *counter, const Stmt *first, double entries)
{
    Paths paths = {.onward = entries};
    FOR_EACH (const Stmt, stmt, first) {
        if (stmt->kind == STMT_CASE) {
            paths.onward++;
        } else if (stmt->kind == STMT_LOOP) {
            paths = followed_by(paths, paths_of_loop(counter, stmt));
        } else {
            paths = followed_by(paths, (Paths){.onward = paths_of_expr(counter, stmt->expr)});
            paths = followed_by(paths, paths_of_stmt(counter, stmt));
        }
    }
    return paths;
}

LoopPaths fk_most_loop_paths(Module *module)
{
    PathCounter counter = {0};
    FOR_EACH (Function, function, module->functions) {
        Paths paths = paths_of_list(&counter, function->body, 1);
        double *count = NEW(module->job, double);
        *count = paths.onward + paths.returning;
        TABLE_SET(module->job, counter.calls, function, count);
    }
    return counter.most;
}
