#include "support/ledger.h"

#include <stdlib.h>

typedef union Header {
    size_t size;
    max_align_t alignment;
} Header;

static void *allocate(size_t size, void *user)
{
    Ledger *ledger = user;
    Header *header =
        ++ledger->requests == ledger->failing_request ? NULL : malloc(sizeof *header + size);
    if (!header)
        return NULL;
    header->size = size;
    ledger->live_blocks++;
    ledger->live_bytes += size;
    if (ledger->peak_bytes < ledger->live_bytes)
        ledger->peak_bytes = ledger->live_bytes;
    return header + 1;
}

static void release(void *memory, void *user)
{
    Ledger *ledger = user;
    Header *header = (Header *)memory - 1;
    ledger->live_blocks--;
    ledger->live_bytes -= header->size;
    free(header);
}

fk_allocator allocator_of(Ledger *ledger)
{
    return (fk_allocator){allocate, release, ledger};
}
