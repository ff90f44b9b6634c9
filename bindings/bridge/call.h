/* Arguments, results and objects, as an operation sees them. The call's error keeps the first
 * failure, so an operation reads all of its arguments and then asks once whether to go on. */
#ifndef FK_BRIDGE_CALL_H
#define FK_BRIDGE_CALL_H

#include <fragkit/onnx.h>

#include "base/error.h"
#include "base/memory.h"
#include "bridge.h"
#include "layout/layout.h"

/* Objects ------------------------------------------------------------------------------------ */

typedef enum ObjectKind {
    OBJECT_DEVICE,
    OBJECT_TENSOR,
    OBJECT_READ,
    OBJECT_KERNEL,
    OBJECT_GRAPH,
    OBJECT_VALUE,
    OBJECT_MODEL
} ObjectKind;

/* See doubt.h. A device's is the head of its list, and counts the runs. */
typedef struct Doubt {
    struct Doubt *next, *previous;
    uint64_t run;
    bool is_spoiled;
} Doubt;

/* The struct of a kind may begin with this, and have more. */
struct fk_object {
    ObjectKind kind;
    size_t holders;
    fk_object *parent; /* which it holds: its device, or a value's graph */
    void (*destroy)(fk_object *object);
    fk_device *device;
    void *handle; /* the library's */
    fk_type type; /* of a tensor, a read or a value, as are its `dims` */
    Dims dims;
    bool is_read_only;
    Doubt doubt;
};

/* Zeroed, and with one holder. `destroy` may be NULL, and else must accept it so. */
fk_object *fk_object_new(fk_call *call, ObjectKind kind, fk_object *parent, size_t size,
                         void (*destroy)(fk_object *object));
fk_object *fk_object_hold(fk_object *object);

/* Whether it is of this kind, and on the device of `beside` if that is given. */
bool fk_object_check(fk_call *call, const fk_object *object, ObjectKind kind,
                     const fk_object *beside);

/* Arguments ---------------------------------------------------------------------------------- */

typedef enum ItemKind { ITEM_NUMBERS, ITEM_TEXT, ITEM_OBJECT, ITEM_ARRAY } ItemKind;

/* An argument or a result. */
typedef struct Item {
    struct Item *next;
    const char *group, *name;
    ItemKind kind;
    bool is_taken;
    const double *numbers;
    const char *text;
    size_t count; /* of the numbers, or of the text's bytes */
    fk_object *object;
    fk_array array;
} Item;

typedef struct Items {
    Arena arena;
    Item *first, *last;
    int count;
} Items;

typedef struct CallFailure {
    fk_error error;
    double place[2];
    Item items[5];
} CallFailure;

struct fk_call {
    Items arguments, results;
    CallFailure failure; /* the results of an operation that has failed */
    fk_error error;
};

/* Zeroed memory that lasts until the operation returns; NULL on failure. */
void *fk_call_memory(fk_call *call, size_t count, size_t size);

/* Takes the group's next after `item`, or its first after NULL. */
Item *fk_next_in(fk_call *call, const char *group, const Item *item);

#define EACH_IN(call, item, group) for (Item *item = NULL; (item = fk_next_in(call, group, item));)

size_t fk_count_in(fk_call *call, const char *group);

/* NULL if it is left out, or is of another kind, which is an error. */
Item *fk_argument(fk_call *call, const char *group, const char *name, ItemKind kind);

/* Options. One that is left out is 0, NULL or a shape that is not given. */
int fk_option_int(fk_call *call, const char *name);
const char *fk_option_text(fk_call *call, const char *name);
fk_shape fk_option_shape(fk_call *call, const char *name);
fk_shape fk_shape_of_item(fk_call *call, const Item *item);

/* The value of an enum, by its name. */
typedef const char *EnumName(int value);
int fk_argument_enum(fk_call *call, const char *group, const char *name, EnumName *name_of);
EnumName fk_name_target, fk_name_layout, fk_name_storage, fk_name_dtype, fk_name_type;

/* Whether nothing has failed, and no argument is left. */
bool fk_call_is_ready(fk_call *call);

#define FAIL(call, status, ...) fk_error_set(&(call)->error, status, __VA_ARGS__)

/* Results ------------------------------------------------------------------------------------ */

void fk_give_number(fk_call *call, const char *name, double number);
void fk_give_text(fk_call *call, const char *name, const char *text);

/* Takes over a hold of the object, which may be NULL after a failure. */
void fk_give_object(fk_call *call, const char *name, fk_object *object);

/* Defines fk_bridge_NAME, with the body that follows. `kind` is that of `self`. */
#define OPERATION(name, kind)                            \
    static void name(fk_call *call, fk_object *self);    \
    int fk_bridge_##name(fk_call *call, fk_object *self) \
    {                                                    \
        return fk_perform(call, self, kind, name);       \
    }                                                    \
    static void name(fk_call *call, fk_object *self)

enum { ANY_OBJECT = -1 };

int fk_perform(fk_call *call, fk_object *self, int kind, void (*work)(fk_call *, fk_object *));

#endif
