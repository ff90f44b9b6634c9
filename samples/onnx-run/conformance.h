/* Running folders in the layout of ONNX's backend tests:
 *
 *   NAME/model.onnx
 *   NAME/test_data_set_N/input_N.pb and output_N.pb
 *   NAME/data.json, optional, with "rtol" and "atol" */
#ifndef ONNX_RUN_CONFORMANCE_H
#define ONNX_RUN_CONFORMANCE_H

#include <fragkit/graph.h>

typedef struct Suite {
    fk_device *device;
    fk_graph_desc graph;
    const char *filter;       /* a part of the names of the tests to run */
    const fk_plan_desc *plan; /* NULL, or how to show each graph's plan */
    size_t passed, refused, wrong;
} Suite;

/* Runs a test, or the tests in a folder, and prints a line for each. A refusal or a wrong answer
 * is counted, and is no error. */
bool suite_run(Suite *suite, const char *folder, fk_error *error);

#endif
