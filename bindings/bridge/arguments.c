/* Reading an operation's arguments. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "call.h"

Item *fk_next_in(fk_call *call, const char *group, const Item *item)
{
    Item *next = item ? item->next : call->arguments.first;
    while (next && strcmp(next->group, group) != 0)
        next = next->next;
    /* An option is taken by its name. */
    if (next && *group)
        next->is_taken = true;
    return next;
}

size_t fk_count_in(fk_call *call, const char *group)
{
    size_t count = 0;
    EACH_IN (call, item, group)
        count++;
    return count;
}

Item *fk_argument(fk_call *call, const char *group, const char *name, ItemKind kind)
{
    static const char *const kinds[] = {"numbers", "text", "an object of fragkit's", "an array"};
    for (Item *item = call->arguments.first; item; item = item->next) {
        if (item->is_taken || strcmp(item->group, group) != 0 || strcmp(item->name, name) != 0)
            continue;
        item->is_taken = true;
        if (item->kind == kind)
            return item;
        FAIL(call, FK_ERROR_ARGUMENT, "'%s' must be %s, but is %s", name, kinds[kind],
             kinds[item->kind]);
    }
    return NULL;
}

static int whole_number(fk_call *call, const Item *item, size_t index)
{
    double number = item->numbers[index];
    if (number == floor(number) && fabs(number) <= INT_MAX)
        return (int)number;
    FAIL(call, FK_ERROR_ARGUMENT, "'%s' has %g, but takes whole numbers of 32 bits", item->name,
         number);
    return 0;
}

int fk_option_int(fk_call *call, const char *name)
{
    const Item *item = fk_argument(call, "", name, ITEM_NUMBERS);
    if (item && item->count != 1)
        FAIL(call, FK_ERROR_ARGUMENT, "'%s' must be one number", name);
    return item && item->count ? whole_number(call, item, 0) : 0;
}

const char *fk_option_text(fk_call *call, const char *name)
{
    const Item *item = fk_argument(call, "", name, ITEM_TEXT);
    if (item && strlen(item->text) != item->count)
        FAIL(call, FK_ERROR_ARGUMENT, "'%s' holds a NUL character", name);
    return item ? item->text : NULL;
}

fk_shape fk_shape_of_item(fk_call *call, const Item *item)
{
    if (item && item->kind != ITEM_NUMBERS)
        FAIL(call, FK_ERROR_ARGUMENT, "'%s' must be a list of sizes", item->name);
    else if (item && item->count > FK_MAX_RANK)
        FAIL(call, FK_ERROR_SHAPE, "'%s' has %zu axes, but the limit is %d", item->name,
             item->count, FK_MAX_RANK);
    int *dims = item && !fk_has_failed(&call->error)
                    ? fk_call_memory(call, item->count, sizeof *dims)
                    : NULL;
    for (size_t i = 0; dims && i < item->count; i++)
        dims[i] = whole_number(call, item, i);
    return (fk_shape){dims, dims ? (int)item->count : 0};
}

fk_shape fk_option_shape(fk_call *call, const char *name)
{
    return fk_shape_of_item(call, fk_argument(call, "", name, ITEM_NUMBERS));
}

int fk_argument_enum(fk_call *call, const char *group, const char *name, EnumName *name_of)
{
    const Item *item = fk_argument(call, group, name, ITEM_TEXT);
    for (int value = 0; item && name_of(value); value++)
        if (strcmp(name_of(value), item->text) == 0)
            return value;
    if (!item || fk_has_failed(&call->error))
        return 0;
    FAIL(call, FK_ERROR_ARGUMENT, "'%s' is '%.60s', but must be %s", name, item->text, name_of(0));
    for (int value = 1; name_of(value); value++)
        fk_error_append(&call->error, "%s%s", name_of(value + 1) ? ", " : " or ", name_of(value));
    return 0;
}

#define ENUM_NAME(kind)                            \
    const char *fk_name_##kind(int value)          \
    {                                              \
        return fk_##kind##_name((fk_##kind)value); \
    }

ENUM_NAME(target)
ENUM_NAME(layout)
ENUM_NAME(storage)
ENUM_NAME(dtype)
ENUM_NAME(type)

bool fk_call_is_ready(fk_call *call)
{
    for (const Item *item = call->arguments.first; item; item = item->next)
        if (!item->is_taken)
            FAIL(call, FK_ERROR_ARGUMENT, "there is no option '%s' here",
                 *item->group ? item->group : item->name);
    return !fk_has_failed(&call->error);
}
