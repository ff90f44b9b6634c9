/* Intervals of numbers. */
#ifndef FK_BASE_RANGE_H
#define FK_BASE_RANGE_H

#include <math.h>
#include <stdbool.h>

/* An end that is not known is infinite. The range with `low` above `high` is empty. */
typedef struct Range {
    double low, high;
} Range;

static inline Range fk_point(double value)
{
    return (Range){value, value};
}

static inline bool fk_is_point(Range range)
{
    return range.low == range.high;
}

static inline bool fk_is_finite(Range range)
{
    return range.low > -INFINITY && range.high < INFINITY;
}

static inline Range fk_hull(Range a, Range b)
{
    return (Range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static inline Range fk_overlap(Range a, Range b)
{
    return (Range){a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
}

static inline Range fk_negated(Range range)
{
    return (Range){-range.high, -range.low};
}

static inline Range fk_sum(Range a, Range b)
{
    return (Range){a.low + b.low, a.high + b.high};
}

#endif
