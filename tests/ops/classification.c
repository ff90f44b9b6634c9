/* OneHot, Hardmax and the losses, against C in double precision. */
#include "support/operators.h"

static size_t product(Dims dims, int from, int to)
{
    size_t count = 1;
    for (int axis = from; axis < to; axis++)
        count *= (size_t)dims.sizes[axis];
    return count;
}

static Dims with_axis(Dims dims, int axis, int size)
{
    for (int at = dims.rank++; at > axis; at--)
        dims.sizes[at] = dims.sizes[at - 1];
    dims.sizes[axis] = size;
    return dims;
}

TEST(one_hot_marks_each_index)
{
    FOR_EACH_CASE (number, 12) {
        int depth = random_int(1, 6), opset = number % 3 ? 11 : 9;
        Host *indices = random_host(one_in(2) ? FK_TYPE_INT64 : FK_TYPE_FLOAT32,
                                    random_dims(0, 4, 5), -depth - 2, depth + 2);
        Host *values = random_host(one_in(2) ? FK_TYPE_INT32 : FK_TYPE_FLOAT32, DIMS(2), -99, 99);
        int rank = indices->dims.rank, axis = random_int(0, rank);
        Host *y = new_host(values->type, with_axis(indices->dims, axis, depth));
        size_t inner = product(indices->dims, axis, rank);
        for (size_t i = 0; i < y->count; i++) {
            int index = (int)indices->values[i / inner / depth * inner + i % inner];
            index += index < 0 && opset >= 11 ? depth : 0;
            y->values[i] = values->values[index == (int)(i / inner % depth)];
        }
        EXPECT_OP(.type = "OneHot", .opset = opset, .outputs = {y},
                  .inputs = {indices, one_in(2) ? INT64_LIST(depth) : FLOAT_LIST(depth + 0.5),
                             values},
                  .attributes = {int_attribute("axis", one_in(2) ? axis : axis - rank - 1)});
    }
}

TEST(hardmax_marks_the_first_of_the_largest)
{
    FOR_EACH_CASE (number, 10) {
        Host *x = random_host(FK_TYPE_INT32, random_dims(1, 4, 6), -2, 2);
        x->type = FK_TYPE_FLOAT32;
        int rank = x->dims.rank, axis = random_int(0, rank - 1), opset = number % 2 ? 13 : 11;
        int end = opset < 13 ? rank : axis + 1;
        size_t length = product(x->dims, axis, end), inner = product(x->dims, end, rank);
        Host *y = new_host(x->type, x->dims);
        for (size_t line = 0; line < x->count / length; line++) {
            size_t first = line / inner * length * inner + line % inner, best = first;
            for (size_t at = first; at < first + length * inner; at += inner)
                best = x->values[at] > x->values[best] ? at : best;
            y->values[best] = 1;
        }
        EXPECT_OP(.type = "Hardmax", .opset = opset, .inputs = {x}, .outputs = {y},
                  .attributes = {int_attribute("axis", one_in(2) ? axis : axis - rank)});
    }
    Host *empty = new_host(FK_TYPE_FLOAT32, DIMS(2, 0));
    EXPECT_OP(.type = "Hardmax", .inputs = {empty}, .outputs = {empty});
}

static Host *log_softmax_over_classes(const Host *x)
{
    Host *y = new_host(x->type, x->dims);
    size_t classes = (size_t)x->dims.sizes[1], inner = product(x->dims, 2, x->dims.rank);
    for (size_t i = 0; i < x->count; i++) {
        double sum = 0;
        for (size_t c = 0; c < classes; c++)
            sum += exp(x->values[(i / inner / classes * classes + c) * inner + i % inner]);
        y->values[i] = x->values[i] - log(sum);
    }
    return y;
}

enum { NONE, SUM, MEAN };

static Host *loss_of(const Host *logs, const Host *labels, const Host *weights, int ignored,
                     int reduction)
{
    Host *each = new_host(FK_TYPE_FLOAT32, labels->dims);
    size_t classes = (size_t)logs->dims.sizes[1], inner = product(logs->dims, 2, logs->dims.rank);
    double sum = 0, total_weight = 0;
    for (size_t i = 0; i < labels->count; i++) {
        if (labels->values[i] == ignored)
            continue;
        size_t label = (size_t)labels->values[i];
        double weight = weights ? weights->values[label] : 1;
        each->values[i] = -weight * logs->values[(i / inner * classes + label) * inner + i % inner];
        sum += each->values[i];
        total_weight += weight;
    }
    return reduction == NONE
               ? each
               : HOST(FK_TYPE_FLOAT32, SCALAR_DIMS, reduction == SUM ? sum : sum / total_weight);
}

TEST(losses_agree_with_the_cpu)
{
    static const char *const reductions[] = {[NONE] = "none", [SUM] = "sum", [MEAN] = "mean"};
    FOR_EACH_CASE (number, 18) {
        int classes = random_int(1, 9), ignored = random_int(-1, classes), reduction = number % 3;
        bool has_softmax = number % 2;
        Host *labels = random_host(FK_TYPE_INT64, random_dims(1, 4, 7), 0, classes - 1);
        for (size_t i = 0; i < labels->count; i++)
            labels->values[i] = one_in(5) ? ignored : labels->values[i];
        Host *x = random_host(FK_TYPE_FLOAT32, with_axis(labels->dims, 1, classes), -5, 0);
        Host *weights = one_in(2) ? random_host(FK_TYPE_FLOAT32, DIMS(classes), 0.1, 3) : NULL;
        Host *logs = has_softmax ? log_softmax_over_classes(x) : x;
        EXPECT_OP(.type = has_softmax ? "SoftmaxCrossEntropyLoss" : "NegativeLogLikelihoodLoss",
                  .inputs = {x, labels, weights},
                  .attributes = {{"reduction", .text = reductions[reduction]},
                                 int_attribute("ignore_index", ignored)},
                  .outputs = {loss_of(logs, labels, weights, ignored, reduction),
                              has_softmax && one_in(2) ? logs : NULL},
                  .absolute = 5e-6, .relative = 2e-5);
    }
}

TEST(a_constant_label_must_be_a_class_or_ignored)
{
    Host *x = HOST(FK_TYPE_FLOAT32, DIMS(2, 1), -1, -2), *labels = as_constant(INT64_LIST(-1, 0));
    EXPECT_OP_REFUSAL(FK_ERROR_CHECK, "label -1 is out of range",
                      .type = "NegativeLogLikelihoodLoss", .inputs = {x, labels});
    EXPECT_OP(.type = "NegativeLogLikelihoodLoss", .inputs = {x, labels},
              .attributes = {{"ignore_index", FK_INTS(-1)}},
              .outputs = {HOST(FK_TYPE_FLOAT32, SCALAR_DIMS, 2)});
}

TEST(wrong_shapes_are_refused)
{
    Host *scores = new_host(FK_TYPE_FLOAT32, DIMS(2, 3)), *labels = INT64_LIST(0, 1);
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "not [2, 3] and [3]", .type = "SoftmaxCrossEntropyLoss",
                      .inputs = {scores, INT64_LIST(0, 1, 2)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "must be [3]", .type = "NegativeLogLikelihoodLoss",
                      .inputs = {scores, labels, FLOAT_LIST(1, 1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "off and on", .type = "OneHot",
                      .inputs = {labels, INT64_LIST(2), FLOAT_LIST(1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "negative", .type = "OneHot",
                      .inputs = {labels, INT64_LIST(-2), FLOAT_LIST(0, 1)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "no size", .type = "OneHot",
                      .inputs = {labels, FLOAT_LIST(NAN), FLOAT_LIST(0, 1)});
}

SUITE(cmocka_unit_test(one_hot_marks_each_index),
      cmocka_unit_test(hardmax_marks_the_first_of_the_largest),
      cmocka_unit_test(losses_agree_with_the_cpu),
      cmocka_unit_test(a_constant_label_must_be_a_class_or_ignored),
      cmocka_unit_test(wrong_shapes_are_refused))
