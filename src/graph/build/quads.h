/* Along which axis each value lies in quads.
 *
 * A tuned kernel says so for its inputs and its output. Other kernels work in any layout, but are
 * fastest where their inputs lie as their output does, so choices spread through them. Here they
 * spread forwards as nodes are added, so that the next operator can go by them. plan/quads.c
 * settles the rest. An axis of -1 is none. */
#ifndef FK_GRAPH_BUILD_QUADS_H
#define FK_GRAPH_BUILD_QUADS_H

#include "graph/build/graph.h"

/* The axis of a value whose quads are those along an axis of its base, and the other way round. */
int fk_axis_in_view(const fk_value *value, int base_axis);
int fk_axis_in_base(const fk_value *value, int axis);

/* As fk_axis_in_view, going by the strides alone. */
int fk_axis_by_strides(const fk_value *value, int base_axis);

/* Whether the caller has said how this value lies. */
bool fk_has_io_layout(const fk_value *value);

/* Whether its layout matters to the time of a draw. */
bool fk_is_large(const fk_value *value);

/* Padding may add a third. */
bool fk_is_worth_packing(const Dims *dims, int axis);

/* For a value whose layout is open: the innermost of the axes, given by bits, that is worth packing
 * and needs no copy. */
int fk_suggest_quad_axis(const fk_value *value, unsigned axes);

bool fk_takes_any_layout(const Node *node);

/* Whether the input's axes are the output's, counted from the end. Of an input that is indexed,
 * that is a guess. */
bool fk_runs_alongside(const Node *node, size_t input);

/* The axis for the node's output to lie as an input does, whose base has that one. */
int fk_axis_to_follow(const Node *node, size_t input, int base_axis);

/* Lets a new node's output lie as one of its inputs is known to. */
void fk_follow_inputs(const Node *node);

#endif
