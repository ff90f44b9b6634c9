/* What the runtime asks of the generator, to find the faults that a shader leaves in doubt. */
#ifndef FK_GENERATE_CHECKER_H
#define FK_GENERATE_CHECKER_H

#include "base/range.h"
#include "generate/traits.h"

/* The shader that computes the results. With `check`, every fault is left to its checker. */
fk_shader *fk_generate_real(const fk_generate_desc *desc, unsigned restraints, fk_error *error);

/* It then takes one more fk_shader_destroy. Returns it. */
fk_shader *fk_shader_retain(fk_shader *shader);

/* As fk_shader_explain, for a shader that it has generated. */
void fk_explain_real(const fk_generate_desc *desc, const fk_shader *real, const char *log,
                     fk_error *error);

/* The checker for `real`, which was generated from `desc` with its outputs resolved. Without
 * `check`, it looks only for the doubts of `real`, discards where it finds nothing, and writes word
 * `draw * words_per_draw + k` of its report to attachment k. Its outputs' specs tell the size of
 * the report. `labels` may be NULL; else it has one for each stage and the kernel, each of which is
 * NULL or stands in messages instead of a line. */
fk_shader *fk_generate_checker(const fk_generate_desc *desc, const fk_shader *real,
                               const char *const *labels, fk_error *error);

/* Whether no run can fault while each scalar of the parameters, in the order of the reflection,
 * stays within its bounds. Only a lack of memory sets the error. */
bool fk_is_faultless_within(const fk_generate_desc *desc, const Range *bounds, fk_error *error);

/* Returns the RGBA8 pixels that hold one word of each fragment's report. */
typedef const uint8_t *ReadWord(int number, void *user, fk_error *error);

/* Fails with the first fault in a checker's report, if it has any. */
bool fk_read_report(const fk_shader *checker, ReadWord *read, void *user, fk_error *error);

#endif
