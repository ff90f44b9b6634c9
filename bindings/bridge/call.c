/* A call's lists of arguments and results, and performing an operation. */
#include "call.h"

#include <string.h>

static void *take(fk_call *call, Items *items, size_t count, size_t size)
{
    void *memory = count < SIZE_MAX / size ? fk_arena_take(&items->arena, count * size + 1) : NULL;
    if (memory)
        return memset(memory, 0, count * size + 1);
    FAIL(call, FK_ERROR_MEMORY, "out of memory");
    return NULL;
}

void *fk_call_memory(fk_call *call, size_t count, size_t size)
{
    return take(call, &call->arguments, count, size);
}

/* With a NUL after it. */
static void *copy(fk_call *call, Items *items, const void *bytes, size_t count, size_t size)
{
    void *memory = take(call, items, count, size);
    return memory && count ? memcpy(memory, bytes, count * size) : memory;
}

/* After a failure the item is dropped, since a part of it may be missing. */
static bool add(fk_call *call, Items *items, Item item)
{
    item.group = copy(call, items, item.group, strlen(item.group), 1);
    item.name = copy(call, items, item.name, strlen(item.name), 1);
    Item *added = copy(call, items, &item, 1, sizeof item);
    if (fk_has_failed(&call->error))
        return false;
    *(items->last ? &items->last->next : &items->first) = added;
    items->last = added;
    items->count++;
    return true;
}

static void empty(Items *items)
{
    fk_arena_free(&items->arena);
    *items = (Items){.arena.is_small = true};
}

static void drop_results(fk_call *call)
{
    for (const Item *item = call->results.first; item; item = item->next)
        if (!item->is_taken)
            fk_object_release(item->object);
    empty(&call->results);
}

fk_call *fk_call_create(void)
{
    fk_call *call = fk_allocate_zeroed(NULL, 1, sizeof *call, NULL);
    if (call)
        call->arguments.arena.is_small = call->results.arena.is_small = true;
    return call;
}

void fk_call_destroy(fk_call *call)
{
    empty(&call->arguments);
    drop_results(call);
    fk_release(NULL, call);
}

void fk_call_clear(fk_call *call)
{
    empty(&call->arguments);
    call->error = (fk_error){0};
}

/* Arguments ---------------------------------------------------------------------------------- */

void fk_call_add_numbers(fk_call *call, const char *group, const char *name, const double *numbers,
                         size_t count)
{
    Items *items = &call->arguments;
    add(call, items,
        (Item){.group = group,
               .name = name,
               .kind = ITEM_NUMBERS,
               .count = count,
               .numbers = copy(call, items, numbers, count, sizeof *numbers)});
}

void fk_call_add_number(fk_call *call, const char *group, const char *name, double number)
{
    fk_call_add_numbers(call, group, name, &number, 1);
}

void fk_call_add_text(fk_call *call, const char *group, const char *name, const char *text,
                      size_t size)
{
    Items *items = &call->arguments;
    add(call, items,
        (Item){.group = group,
               .name = name,
               .kind = ITEM_TEXT,
               .count = size,
               .text = copy(call, items, text, size, 1)});
}

void fk_call_add_object(fk_call *call, const char *group, const char *name, fk_object *object)
{
    add(call, &call->arguments,
        (Item){.group = group, .name = name, .kind = ITEM_OBJECT, .object = object});
}

void fk_call_add_array(fk_call *call, const char *group, const char *name, const char *type,
                       const int *dims, int rank, void *data)
{
    fk_array array = {.shape = {rank ? dims : &rank, rank}, .data = data};
    while (fk_type_name(array.type) && strcmp(fk_type_name(array.type), type) != 0)
        array.type++;
    if (!fk_type_name(array.type))
        FAIL(call, FK_ERROR_TYPE, "%s is an array of %s, which is not supported", name, type);
    if (!fk_shape_check(array.shape, name, &call->error))
        return;
    array.size = fk_shape_count(array.shape) * fk_type_size(array.type);
    array.shape.dims = copy(call, &call->arguments, dims, (size_t)rank, sizeof *dims);
    add(call, &call->arguments,
        (Item){.group = group, .name = name, .kind = ITEM_ARRAY, .array = array});
}

/* Results ------------------------------------------------------------------------------------ */

void fk_give_number(fk_call *call, const char *name, double number)
{
    add(call, &call->results,
        (Item){.group = "",
               .name = name,
               .numbers = copy(call, &call->results, &number, 1, sizeof number)});
}

void fk_give_text(fk_call *call, const char *name, const char *text)
{
    if (text)
        add(call, &call->results,
            (Item){.group = "",
                   .name = name,
                   .text = copy(call, &call->results, text, strlen(text), 1)});
}

void fk_give_object(fk_call *call, const char *name, fk_object *object)
{
    if (!add(call, &call->results, (Item){.group = "", .name = name, .object = object}))
        fk_object_release(object);
}

static Item *result_at(const fk_call *call, int index)
{
    Item *item = call->results.first;
    while (index--)
        item = item->next;
    return item;
}

const char *fk_call_name(const fk_call *call, int index)
{
    return result_at(call, index)->name;
}

fk_object *fk_call_object(fk_call *call, int index)
{
    Item *item = result_at(call, index);
    item->is_taken = true;
    return item->object;
}

const char *fk_call_text(const fk_call *call, int index)
{
    return result_at(call, index)->text;
}

double fk_call_number(const fk_call *call, int index)
{
    const double *numbers = result_at(call, index)->numbers;
    return numbers ? *numbers : 0;
}

/* Operations --------------------------------------------------------------------------------- */

/* They lie in the call itself, since the failure may be a lack of memory. */
static void give_failure(fk_call *call)
{
    static const char *const statuses[] = {[FK_ERROR_ARGUMENT] = "argument",
                                           [FK_ERROR_MEMORY] = "memory",
                                           [FK_ERROR_FILE] = "file",
                                           [FK_ERROR_SYNTAX] = "syntax",
                                           [FK_ERROR_TYPE] = "type",
                                           [FK_ERROR_LINK] = "link",
                                           [FK_ERROR_SHAPE] = "shape",
                                           [FK_ERROR_PARAMETER] = "parameter",
                                           [FK_ERROR_UNSUPPORTED] = "unsupported",
                                           [FK_ERROR_LIMIT] = "limit",
                                           [FK_ERROR_CHECK] = "check",
                                           [FK_ERROR_COMPILE] = "compile",
                                           [FK_ERROR_DEVICE] = "device",
                                           [FK_ERROR_DEVICE_MEMORY] = "device-memory",
                                           [FK_ERROR_CONTEXT_LOST] = "context-lost"};
    drop_results(call);
    CallFailure *failure = &call->failure;
    Item *items = failure->items;
    *failure = (CallFailure){call->error,
                             {call->error.line, call->error.column},
                             {{items + 1, .name = "status", .text = statuses[call->error.status]},
                              {items + 2, .name = "message", .text = failure->error.message},
                              {items + 3, .name = "file", .text = failure->error.file},
                              {items + 4, .name = "line", .numbers = &failure->place[0]},
                              {.name = "column", .numbers = &failure->place[1]}}};
    call->results.first = items;
    call->results.count = -(int)COUNT_OF(failure->items);
    call->error = (fk_error){0};
}

int fk_perform(fk_call *call, fk_object *self, int kind, void (*work)(fk_call *, fk_object *))
{
    drop_results(call);
    if (!fk_has_failed(&call->error) &&
        (kind == ANY_OBJECT || fk_object_check(call, self, (ObjectKind)kind, NULL)))
        work(call, self);
    if (fk_has_failed(&call->error))
        give_failure(call);
    empty(&call->arguments);
    return call->results.count;
}
