/* A class's boxes come off a heap, since often only the first few are needed. Each is compared with
 * those that are kept. These lie in districts, by their centres, and a box skips every district
 * whose bounds it does not meet. */
#include "ops/places/suppression.h"

#include <math.h>

enum { DISTRICTS_A_SIDE = 16, DISTRICTS = DISTRICTS_A_SIDE * DISTRICTS_A_SIDE, NO_BOX = -1 };

/* Some seconds' work. */
#define MOST_COMPARISONS ((int64_t)1 << 31)

typedef struct BoxBounds {
    float low[2], high[2];
} BoxBounds;

typedef struct DetectedBox {
    BoxBounds bounds;
    float area;
    int district;
    int earlier; /* the box that was kept before it in its district */
} DetectedBox;

typedef struct District {
    BoxBounds bounds;
    int latest;
} District;

typedef struct Candidate {
    float score;
    int box;
} Candidate;

typedef struct Suppression {
    Op *op;
    const Detections *detections;
    DetectedBox *boxes; /* of one batch */
    Candidate *heap;
    District districts[DISTRICTS];
    int settled[DISTRICTS], settled_count; /* the districts that have a box */
    int64_t comparisons;
    VECTOR(int64_t) kept;
} Suppression;

/* Boxes. One with a NaN overlaps no other, since its area is NaN. */

static const BoxBounds no_bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static float lesser(float a, float b)
{
    return b < a ? b : a;
}

static float greater(float a, float b)
{
    return b > a ? b : a;
}

static void include(BoxBounds *bounds, const BoxBounds *other)
{
    for (int axis = 0; axis < 2; axis++) {
        bounds->low[axis] = lesser(bounds->low[axis], other->low[axis]);
        bounds->high[axis] = greater(bounds->high[axis], other->high[axis]);
    }
}

/* It has no branches, since the processor could not foresee them. */
static bool meet(const BoxBounds *a, const BoxBounds *b)
{
    return (a->low[0] < b->high[0]) + (b->low[0] < a->high[0]) + (a->low[1] < b->high[1]) +
               (b->low[1] < a->high[1]) ==
           4;
}

/* Of boxes that meet. It rounds as ONNX Runtime does, since a last bit can decide. */
static bool overlap_beyond(const DetectedBox *a, const DetectedBox *b, float most)
{
    float shared = 1;
    for (int axis = 0; axis < 2; axis++)
        shared *= lesser(a->bounds.high[axis], b->bounds.high[axis]) -
                  greater(a->bounds.low[axis], b->bounds.low[axis]);
    float united = a->area + b->area - shared;
    return united > 0 && shared / united > most;
}

static DetectedBox read_box(const float *numbers, bool is_centred)
{
    DetectedBox box = {.area = 1};
    for (int axis = 0; axis < 2; axis++) {
        float a = numbers[axis], b = numbers[axis + 2];
        float low = is_centred ? a - b / 2 : a < b ? a : b;
        float high = is_centred ? a + b / 2 : a < b ? b : a;
        box.bounds.low[axis] = low;
        box.bounds.high[axis] = high;
        box.area *= high > low ? high - low : NAN;
    }
    return box;
}

/* Any choice gives the same result. */
static int district_of(const BoxBounds *box, const BoxBounds *all)
{
    int district = 0;
    for (int axis = 0; axis < 2; axis++) {
        float centre = (box->low[axis] + box->high[axis]) / 2;
        float share = (centre - all->low[axis]) / (all->high[axis] - all->low[axis]);
        district = district * DISTRICTS_A_SIDE +
                   (share > 0 && share < 1 ? (int)(share * DISTRICTS_A_SIDE) : 0);
    }
    return district;
}

static void read_batch(Suppression *suppression, int batch)
{
    const Detections *detections = suppression->detections;
    const float *numbers = detections->boxes + (size_t)batch * (size_t)detections->count * 4;
    DetectedBox *boxes = suppression->boxes;
    BoxBounds all = no_bounds;
    for (int i = 0; i < detections->count; i++, numbers += 4) {
        boxes[i] = read_box(numbers, detections->are_centred);
        if (isfinite(boxes[i].area))
            include(&all, &boxes[i].bounds);
    }
    for (int i = 0; i < detections->count; i++)
        boxes[i].district = isnormal(boxes[i].area) ? district_of(&boxes[i].bounds, &all) : 0;
}

/* Districts */

static void clear_districts(Suppression *suppression)
{
    while (suppression->settled_count)
        suppression->districts[suppression->settled[--suppression->settled_count]].latest = NO_BOX;
}

static void settle(Suppression *suppression, int number)
{
    DetectedBox *box = &suppression->boxes[number];
    District *district = &suppression->districts[box->district];
    if (district->latest == NO_BOX) {
        suppression->settled[suppression->settled_count++] = box->district;
        district->bounds = no_bounds;
    }
    include(&district->bounds, &box->bounds);
    box->earlier = district->latest;
    district->latest = number;
}

static bool yields_to(Suppression *suppression, const DetectedBox *box, int district_number)
{
    const District *district = &suppression->districts[district_number];
    suppression->comparisons++;
    if (district->latest == NO_BOX || !meet(&box->bounds, &district->bounds))
        return false;
    for (int i = district->latest; i != NO_BOX; i = suppression->boxes[i].earlier) {
        const DetectedBox *kept = &suppression->boxes[i];
        suppression->comparisons++;
        if (meet(&box->bounds, &kept->bounds) &&
            overlap_beyond(box, kept, suppression->detections->most_overlap))
            return true;
    }
    return false;
}

/* Its own district is the likeliest to settle it. */
static bool is_suppressed(Suppression *suppression, const DetectedBox *box)
{
    if (suppression->comparisons > MOST_COMPARISONS)
        fk_op_fail(suppression->op, FK_ERROR_LIMIT,
                   "it takes more than the limit of %lld comparisons of boxes; raise "
                   "'score_threshold' or lower 'max_output_boxes_per_class'",
                   (long long)MOST_COMPARISONS);
    if (yields_to(suppression, box, box->district))
        return true;
    for (int i = 0; i < suppression->settled_count; i++) {
        int district = suppression->settled[i];
        if (district != box->district && yields_to(suppression, box, district))
            return true;
    }
    return false;
}

/* The heap */

static bool is_better(Candidate a, Candidate b)
{
    return a.score > b.score || (a.score == b.score && a.box < b.box);
}

static void sink(Candidate *heap, int count, int place)
{
    Candidate sinking = heap[place];
    for (int child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && is_better(heap[child + 1], heap[child]);
        if (!is_better(heap[child], sinking))
            break;
        heap[place] = heap[child];
    }
    heap[place] = sinking;
}

/* Returns the number of candidates. */
static int fill_heap(Suppression *suppression, const float *scores)
{
    const Detections *detections = suppression->detections;
    int count = 0;
    for (int i = 0; i < detections->count; i++)
        if (!detections->score_to_pass || scores[i] > *detections->score_to_pass)
            suppression->heap[count++] = (Candidate){isnan(scores[i]) ? -INFINITY : scores[i], i};
    for (int place = count / 2 - 1; place >= 0; place--)
        sink(suppression->heap, count, place);
    return count;
}

/* The whole */

static void select_boxes(Suppression *suppression, int batch, int label, const float *scores)
{
    Candidate *heap = suppression->heap;
    int count = fill_heap(suppression, scores);
    for (int64_t room = suppression->detections->most_a_class; count > 0 && room > 0;) {
        int number = heap[0].box;
        heap[0] = heap[--count];
        sink(heap, count, 0);
        if (is_suppressed(suppression, &suppression->boxes[number]))
            continue;
        settle(suppression, number);
        const int row[] = {batch, label, number};
        for (size_t i = 0; i < COUNT_OF(row); i++)
            PUSH(suppression->op->job, suppression->kept, row[i]);
        room--;
    }
    clear_districts(suppression);
}

Ints fk_op_suppress(Op *op, const Detections *detections)
{
    Suppression suppression = {.op = op,
                               .detections = detections,
                               .boxes = NEW_ARRAY(op->job, DetectedBox, detections->count),
                               .heap = NEW_ARRAY(op->job, Candidate, detections->count)};
    for (int i = 0; i < DISTRICTS; i++)
        suppression.districts[i].latest = NO_BOX;
    const float *scores = detections->scores;
    for (int batch = 0; batch < detections->batches; batch++) {
        read_batch(&suppression, batch);
        for (int label = 0; label < detections->classes; label++, scores += detections->count)
            select_boxes(&suppression, batch, label, scores);
    }
    return (Ints){suppression.kept.items, (int)suppression.kept.count};
}
