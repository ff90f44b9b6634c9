/* The phases of @reduce, @scan and @scatter: the loops around a kernel's `process`.
 *
 * A total starts from its first operand, and not from an identity, which a kernel's own combiner
 * has not got. Operands are always combined in their order. */
#include <math.h>

#include "codegen/fusion.h"

/* Combining ----------------------------------------------------------------------------------- */

static const Type *operand_type(const Kernel *kernel)
{
    return kernel->form.results.items[0];
}

static Expr *combined(Code *code, const Kernel *kernel, Expr *earlier, Expr *later)
{
    switch (kernel->outline.combination) {
    case COMBINE_ADD: return OP(earlier, PLUS, later);
    case COMBINE_MUL: return OP(earlier, STAR, later);
    case COMBINE_MIN: return ROUTINE("fk_least", earlier, later);
    case COMBINE_MAX: return ROUTINE("fk_greatest", earlier, later);
    default: return CALL(kernel->combiner, ((Expr *[]){earlier, later}));
    }
}

/* A kernel's combiner may fault on what is no operand, so it is not called for the first. */
static void accumulate(Code *code, const Kernel *kernel, Expr *total, Expr *number, Expr *operand)
{
    Expr *is_first = OP(number, EQUAL, INT(0));
    SET(total, fk_value_of(is_first)
                   ? operand
                   : SELECT(is_first, operand, combined(code, kernel, total, operand)));
}

static Expr *total_of_nothing(Code *code, const Kernel *kernel)
{
    Combination combination = kernel->outline.combination;
    const Type *type = operand_type(kernel);
    int largest = (int)((1LL << code->module->limits.int_bits) - 1);
    Expr *number = INT(combination == COMBINE_MUL);
    if (combination == COMBINE_MIN)
        number = type->base == BASE_INT ? INT(largest) : FLOAT(INFINITY);
    if (combination == COMBINE_MAX)
        number = type->base == BASE_INT ? INT(-largest - 1) : FLOAT(-INFINITY);
    return MAKE(type, number);
}

static Expr *operand_at(Fusion *fusion, const Kernel *kernel, const Point *point)
{
    KernelInput *stored = fk_phase_input(kernel, STORED_INPUT);
    size_t known = fusion->values.count;
    Expr *operand = stored ? fk_input_at(fusion, stored, point, kernel->outline.width > 1)
                           : fk_call_process(fusion, kernel, point, NULL);
    fusion->values.count = known;
    return fk_local(fusion->code, "operand", operand);
}

/* Totals -------------------------------------------------------------------------------------- */

/* Gives the point its indices on the axes that are not reduced, and returns the part. */
static Expr *start_of_total(Code *code, const Phase *phase, const Point *output, Point *operand)
{
    Expr *part = INT(0);
    int innermost = fk_innermost_axis(phase->axes);
    for (int axis = 0, kept = 0; axis < operand->shape.rank; axis++) {
        if (!(phase->axes >> axis & 1))
            operand->indices.axes[axis] = output->indices.axes[kept++];
        else if (axis == innermost && phase->keeps_parts)
            part = output->indices.axes[kept++];
    }
    return part;
}

/* Sets the indices on the reduced axes, for a step of a run. Where the run lies within a row, or
 * holds whole rows, the index in the row is a plain sum, which the vectoriser sees through. */
static void locate_step(Code *code, const Phase *phase, Expr *run, Expr *step, Point *operand)
{
    Dims *outer = NEW(code->module->job, Dims);
    int innermost = fk_innermost_axis(phase->axes), length = phase->split.run_length;
    for (int axis = 0; axis < innermost; axis++)
        if (phase->axes >> axis & 1)
            outer->sizes[outer->rank++] = phase->operands.sizes[axis];
    int row = phase->operands.sizes[innermost];
    Expr *number = OP(fk_scaled(code, run, length, 0), PLUS, step), *rows = INT(0),
         *within = number;
    if (fk_dims_count(outer) > 1) {
        rows = row % length == 0 ? fk_quotient(code, run, row / length)
               : length % row == 0
                   ? OP(fk_scaled(code, run, length / row, 0), PLUS, fk_quotient(code, step, row))
                   : fk_quotient(code, number, row);
        rows = fk_local(code, "rows", rows);
        within = OP(number, MINUS, fk_scaled(code, rows, row, 0));
    }
    Indices indices = fk_unflatten(code, rows, fk_dims_shape(outer));
    for (int axis = 0, taken = 0; axis < innermost; axis++)
        if (phase->axes >> axis & 1)
            operand->indices.axes[axis] = indices.axes[taken++];
    operand->indices.axes[innermost] = fk_local(code, "column", within);
    if (fk_step_count(&phase->operands, phase->axes) == fk_dims_count(&phase->operands))
        operand->offset = number;
}

static Expr *total_of_run(Fusion *fusion, const Kernel *kernel, Expr *run, Point operand)
{
    Code *code = fusion->code;
    const Phase *phase = kernel->phase;
    int steps = (int)fk_step_count(&phase->operands, phase->axes), length = phase->split.run_length;
    Expr *total = fk_local(code, "subtotal", ZERO(operand_type(kernel))), *step;
    Stmt *loop = fk_begin_loop(code, "step", length, &step);
    Expr *number = OP(fk_scaled(code, run, length, 0), PLUS, step);
    Stmt *branch = fk_begin_if(code, steps % length ? OP(number, LESS, INT(steps)) : NULL);
    if (phase->axes)
        locate_step(code, phase, run, step, &operand);
    accumulate(code, kernel, total, step, operand_at(fusion, kernel, &operand));
    fk_end(code, branch);
    fk_end(code, loop);
    return total;
}

static Expr *total_at(Fusion *fusion, const Kernel *kernel, const Point *point)
{
    Code *code = fusion->code;
    const Phase *phase = kernel->phase;
    LoopSplit split = phase->split;
    int steps = (int)fk_step_count(&phase->operands, phase->axes);
    if (!steps)
        return total_of_nothing(code, kernel);
    Point operand = {fk_dims_shape(&phase->operands), fk_zero_indices(code), NULL};
    Expr *part = start_of_total(code, phase, point, &operand);

    Expr *total = fk_local(code, "total", ZERO(operand_type(kernel))), *trip;
    Stmt *loop = fk_begin_loop(code, "trip", split.runs, &trip);
    Expr *run = fk_local(code, "run", OP(fk_scaled(code, part, split.runs, 0), PLUS, trip));
    int runs = (steps - 1) / split.run_length + 1;
    Stmt *branch = fk_begin_if(code, runs % split.runs ? OP(run, LESS, INT(runs)) : NULL);
    accumulate(code, kernel, total, trip, total_of_run(fusion, kernel, run, operand));
    fk_end(code, branch);
    fk_end(code, loop);
    return total;
}

/* Scans --------------------------------------------------------------------------------------- */

static Expr *scan_at(Fusion *fusion, const Kernel *kernel, const Point *point)
{
    Code *code = fusion->code;
    const Phase *phase = kernel->phase;
    KernelInput *carry = fk_phase_input(kernel, CARRY_INPUT);
    int axis = fk_innermost_axis(phase->axes), length = phase->split.run_length;
    Expr *own = point->indices.axes[axis];
    Expr *part = carry ? fk_local(code, "part", fk_quotient(code, own, length)) : INT(0);

    Point operand = {fk_dims_shape(&phase->operands), point->indices, NULL};
    Expr *total = fk_local(code, "total", ZERO(operand_type(kernel))), *step;
    Stmt *loop = fk_begin_loop(code, "step", length, &step);
    operand.indices.axes[axis] =
        fk_local(code, "at", OP(fk_scaled(code, part, length, 0), PLUS, step));
    Stmt *branch = fk_begin_if(code, OP(operand.indices.axes[axis], LESS_EQUAL, own));
    accumulate(code, kernel, total, step, operand_at(fusion, kernel, &operand));
    fk_end(code, branch);
    fk_end(code, loop);
    if (!carry)
        return total;

    operand.indices.axes[axis] = OP(part, MINUS, INT(1));
    branch = fk_begin_if(code, OP(part, GREATER, INT(0)));
    Expr *before = fk_read(code, carry, EDGE_NONE, kernel->outline.width > 1, &operand.indices);
    SET(total, combined(code, kernel, before, total));
    fk_end(code, branch);
    return total;
}

Expr *fk_phase_at(Fusion *fusion, const Kernel *kernel, const Point *point)
{
    return fk_is_phase(kernel, PHASE_TOTALS) ? total_at(fusion, kernel, point)
           : fk_is_phase(kernel, PHASE_SCAN) ? scan_at(fusion, kernel, point)
                                             : fk_call_process(fusion, kernel, point, NULL);
}

/* Scatters ------------------------------------------------------------------------------------ */

/* The number of a cell, counted from 1; 0 for a position outside. To the prover and to a checker it
 * is a read of the output. */
static Function *make_cell_finder(const Kernel *kernel, const Var *place)
{
    Code body = fk_begin_function(kernel->module, "fk_cell"), *code = &body;
    fk_shape cells = fk_dims_shape(&kernel->outline.cells);
    Indices indices = fk_index_params(code, cells);
    fk_guard_indices(code, cells, &indices);
    Expr *number = INT(0);
    for (int axis = 0; axis < cells.rank; axis++)
        number = OP(OP(number, STAR, fk_size(code, &cells.dims[axis])), PLUS, indices.axes[axis]);
    RETURN(SELECT(fk_is_outside(code, cells, &indices), INT(0), OP(number, PLUS, INT(1))));

    fk_binding *output = NEW(kernel->job, fk_binding);
    *output = (fk_binding){.name = place->name->text, .spec.shape = cells};
    code->function->reads_input = output;
    return code->function;
}

/* It stands for the kernel's own line, so it is checked as that is. */
static Expr *find_cell(Code *caller, const Kernel *kernel, Expr *place)
{
    const Function *process = kernel->entry.function;
    const Var *param = fk_place_param(process);
    Code body = fk_begin_function(kernel->module, "fk_place"), *code = &body;
    code->at = param->at;
    Indices indices = fk_items(code, fk_array_param(code, VAR_IN, place->type->length, "at"));
    RETURN(MAKE(TYPE_FLOAT, CALL(make_cell_finder(kernel, param), indices.axes)));
    code->function->is_trusted = false;
    code->function->is_checked = process->is_checked;
    code->function->at = param->at;
    return fk_call(caller->module, code->function, &place, param->at);
}

void fk_place_at(Fusion *fusion, const Kernel *kernel, const Point *point, Expr *results[2])
{
    Code *code = fusion->code;
    Point element = *point;
    if (kernel->phase) {
        element.shape = fk_dims_shape(&kernel->outline.domain);
        element.offset = point->indices.axes[0];
        element.indices = fk_shape_count(element.shape)
                              ? fk_unflatten(code, element.offset, element.shape)
                              : fk_zero_indices(code);
    }
    Expr *place = fk_local_array(code, TYPE_INT, kernel->outline.cells.rank, "at");
    Expr *value = fk_local(code, "value", fk_call_process(fusion, kernel, &element, &place));
    results[0] = fk_local(code, "cell", find_cell(code, kernel, place));
    results[1] =
        kernel->phase && kernel->phase->writes_bytes ? ROUTINE("fk_bytes_of", value) : value;
}
