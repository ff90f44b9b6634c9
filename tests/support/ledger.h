/* An allocator that counts, and that fails once on request. */
#ifndef FK_TESTS_SUPPORT_LEDGER_H
#define FK_TESTS_SUPPORT_LEDGER_H

#include <fragkit/base.h>

typedef struct Ledger {
    size_t requests;
    size_t failing_request; /* counted from 1 */
    size_t live_blocks, live_bytes, peak_bytes;
} Ledger;

fk_allocator allocator_of(Ledger *ledger);

#endif
