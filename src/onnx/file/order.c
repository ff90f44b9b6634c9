/* The order in which nodes run, and what follows from it. A file's own order is kept where it can
 * be, and nodes that no output needs are dropped. */
#include "onnx/file/file.h"

/* A node's inputs, which may be NULL, and then its captures. */
static size_t use_count(const OnnxNode *node)
{
    return node->inputs.count + node->captures.count;
}

static OnnxSymbol *use_at(const OnnxNode *node, size_t index)
{
    return index < node->inputs.count ? node->inputs.items[index]
                                      : node->captures.items[index - node->inputs.count];
}

/* Sorting ------------------------------------------------------------------------------------ */

typedef enum SortState { UNSEEN, NEEDED, OPEN, PLACED } SortState;

typedef struct Sorting {
    Job *job;
    SortState *states; /* by a node's number */
    size_t *next_uses; /* likewise */
    VECTOR(OnnxNode *) stack;
} Sorting;

static OnnxNode *maker_in(const OnnxBlock *block, const OnnxSymbol *symbol)
{
    return symbol && symbol->block == block ? symbol->maker : NULL;
}

static void need(Sorting *sorting, OnnxNode *node)
{
    if (!node || sorting->states[node->number] == NEEDED)
        return;
    sorting->states[node->number] = NEEDED;
    PUSH(sorting->job, sorting->stack, node);
}

static void find_needed(Sorting *sorting, const OnnxBlock *block)
{
    for (size_t i = 0; i < block->outputs.count; i++)
        need(sorting, maker_in(block, block->outputs.items[i].symbol));
    while (sorting->stack.count) {
        const OnnxNode *node = sorting->stack.items[--sorting->stack.count];
        for (size_t i = 0; i < use_count(node); i++)
            need(sorting, maker_in(block, use_at(node, i)));
    }
}

static void open_node(Sorting *sorting, OnnxNode *node)
{
    if (!node || sorting->states[node->number] != NEEDED)
        return;
    sorting->states[node->number] = OPEN;
    PUSH(sorting->job, sorting->stack, node);
}

/* Depth first, with a stack of its own, since a chain may be as long as the model. */
static void place(Sorting *sorting, OnnxBlock *block, OnnxNode *first)
{
    open_node(sorting, first);
    while (sorting->stack.count) {
        OnnxNode *node = sorting->stack.items[sorting->stack.count - 1];
        if (sorting->next_uses[node->number] == use_count(node)) {
            sorting->stack.count--;
            sorting->states[node->number] = PLACED;
            PUSH(sorting->job, block->nodes, node);
            continue;
        }
        const OnnxSymbol *symbol = use_at(node, sorting->next_uses[node->number]++);
        OnnxNode *maker = maker_in(block, symbol);
        if (maker && sorting->states[maker->number] == OPEN)
            fk_fail(sorting->job, FK_ERROR_FILE, NULL,
                    "the model's nodes form a cycle: '%.100s' is computed from itself",
                    symbol->name);
        open_node(sorting, maker);
    }
}

static void sort(Sorting *sorting, OnnxBlock *block)
{
    find_needed(sorting, block);
    OnnxNode **nodes = block->nodes.items;
    size_t count = block->nodes.count;
    memset(&block->nodes, 0, sizeof block->nodes);
    for (size_t i = 0; i < count; i++)
        place(sorting, block, nodes[i]);
}

/* Uses --------------------------------------------------------------------------------------- */

/* A use from inside a body counts as one by the node that holds it in the symbol's own block. */
static void note_use(Job *job, const OnnxBlock *block, OnnxSymbol *symbol, size_t until)
{
    if (symbol->block == block) {
        symbol->needed_until = until;
        return;
    }
    while (block->holder->block != symbol->block)
        block = block->holder->block;
    PUSH(job, block->holder->captures, symbol);
}

static void note_uses(Job *job, const OnnxBlock *block)
{
    for (size_t i = 0; i < block->nodes.count; i++)
        for (size_t k = 0; k < use_count(block->nodes.items[i]); k++)
            if (use_at(block->nodes.items[i], k))
                note_use(job, block, use_at(block->nodes.items[i], k), i + 1);
    for (size_t i = 0; i < block->outputs.count; i++)
        note_use(job, block, block->outputs.items[i].symbol, SIZE_MAX);
}

/* Shape and Size look at no elements, and a loop's inputs change with each iteration. */
static void mark_deciders(const OnnxNode *node)
{
    bool all = false;
    for (size_t i = 0; i < node->outputs.count; i++)
        all |= node->outputs.items[i] && node->outputs.items[i]->decides;
    all &= node->kind == ONNX_OPERATOR && strcmp(node->type, "Shape") != 0 &&
           strcmp(node->type, "Size") != 0;
    unsigned bits = node->constant_inputs;
    for (size_t i = 0; i < node->inputs.count; i++, bits >>= 1)
        if (node->inputs.items[i] && (all || (bits & 1)))
            node->inputs.items[i]->decides = true;
}

static void order_block(Sorting *sorting, OnnxBlock *block)
{
    for (size_t i = 0; i < block->nodes.count; i++)
        for (size_t k = 0; k < COUNT_OF(block->nodes.items[i]->bodies); k++)
            if (block->nodes.items[i]->bodies[k])
                order_block(sorting, block->nodes.items[i]->bodies[k]);
    sort(sorting, block);
    note_uses(sorting->job, block);
    for (size_t i = block->nodes.count; i-- > 0;)
        mark_deciders(block->nodes.items[i]);
}

void fk_order_onnx(OnnxFile *file)
{
    Job *job = &file->job;
    Sorting sorting = {job, NEW_ARRAY(job, SortState, file->node_count),
                       .next_uses = NEW_ARRAY(job, size_t, file->node_count)};
    order_block(&sorting, file->graph);
}
