#include "ops/layers/activations.h"

#include <ctype.h>
#include <math.h>

#include "base/integers.h"

typedef struct ActivationRow {
    const char *name;
    int parameters;    /* none, alpha, or alpha and beta */
    float alpha, beta; /* their defaults */
} ActivationRow;

static const ActivationRow rows[] = {
    {.name = "Relu"},
    {.name = "Sigmoid"},
    {.name = "Softplus"},
    {.name = "Softsign"},
    {.name = "Tanh"},
    {"Elu", 1, .alpha = 1},
    {"LeakyRelu", 1, .alpha = 0.01F},
    {"ThresholdedRelu", 1, .alpha = 1},
    {"Affine", 2, 1, 0},
    {"HardSigmoid", 2, 0.2F, 0.5F},
    {"ScaledTanh", 2, 1, 1},
};

/* Some exporters write the names in lower case. */
static bool is_spelled(const char *name, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (tolower((unsigned char)text[i]) != tolower((unsigned char)name[i]))
            return false;
    return !name[length];
}

static const ActivationRow *find_row(Op *op, const char *text, size_t length)
{
    enum { LONGEST_SHOWN = 40 };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (is_spelled(rows[i].name, text, length))
            return &rows[i];
    fk_op_fail(op, FK_ERROR_UNSUPPORTED, "there is no activation '%.*s'",
               (int)fk_smaller((int64_t)length, LONGEST_SHOWN), text);
}

static size_t count_names(const char *list)
{
    size_t count = 1;
    for (; *list; list++)
        count += *list == ',';
    return count;
}

static float take_first(Floats *list, float fallback)
{
    if (!list->count)
        return fallback;
    list->count--;
    return *list->items++;
}

Activations fk_op_read_activations(Op *op, const char *defaults, int directions)
{
    int each = (int)count_names(defaults);
    Activations all = {each * directions, each, .clip = fk_op_float(op, "clip", INFINITY)};
    if (!(all.clip > 0))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'clip' is %g, but must be above 0", all.clip);
    const char *list = fk_op_text(op, "activations");
    if (!list || !*list)
        list = fk_format_string(op->job, "%s,%s", defaults, defaults);
    /* ONNX's own default for RNN names those of two directions, even where there is one. */
    size_t given = count_names(list);
    if (given != (size_t)all.count && given != 2 * (size_t)each)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'activations' has %zu names, but needs %d", given,
                   all.count);

    Floats alphas = fk_op_floats(op, "activation_alpha");
    Floats betas = fk_op_floats(op, "activation_beta");
    for (int i = 0; i < all.count; i++) {
        size_t length = strcspn(list, ",");
        const ActivationRow *row = find_row(op, list, length);
        all.names[i] = row->name;
        all.alphas[i] = row->parameters > 0 ? take_first(&alphas, row->alpha) : 0;
        all.betas[i] = row->parameters > 1 ? take_first(&betas, row->beta) : 0;
        list += length + 1;
    }
    return all;
}

void fk_op_define_activations(OpKernel *kernel, const Activations *activations)
{
    static const char roles[] = "FGH";
    for (int i = 0; i < activations->per_direction; i++) {
        int last = activations->count - activations->per_direction + i;
        const char *name = activations->names[i], *other = activations->names[last];
        bool is_shared = name == other && activations->alphas[i] == activations->alphas[last] &&
                         activations->betas[i] == activations->betas[last];
        if (is_shared)
            fk_op_define(kernel, "%c(x)=ACTIVATED(%s, %d, x)", roles[i], name, i);
        else
            fk_op_define(kernel,
                         "%c(x)=(direction == 0 ? ACTIVATED(%s, %d, x) : ACTIVATED(%s, %d, x))",
                         roles[i], name, i, other, last);
    }
    fk_op_define(kernel, "ACTIVATIONS=%d", activations->count);
    fk_op_set_floats(kernel, "alphas", activations->alphas, activations->count);
    fk_op_set_floats(kernel, "betas", activations->betas, activations->count);
    if (isfinite(activations->clip)) {
        fk_op_define(kernel, "CLIPS");
        fk_op_set_floats(kernel, "bound", &activations->clip, 1);
    }
}
