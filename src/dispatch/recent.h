/* The latest shaders of the library's own kernels. A model repeats its layers, and each layer is
 * generated several times on its way to a plan. */
#ifndef FK_DISPATCH_RECENT_H
#define FK_DISPATCH_RECENT_H

#include <fragkit/generate.h>

enum { RECENT_SHADERS = 64, LONGEST_RECENT_KEY = 4096 };

/* All that a generation depends on, as bytes. */
typedef struct RecentKey {
    size_t size;
    unsigned char bytes[LONGEST_RECENT_KEY];
} RecentKey;

typedef struct RecentShaders {
    struct RecentShader *items[RECENT_SHADERS]; /* from the latest on, and then NULL */
} RecentShaders;

/* `desc` has only the library's kernels, which are static and include no file of the user's. False
 * if it has no key. */
bool fk_recent_key(RecentKey *key, const fk_generate_desc *desc, unsigned restraints);

/* The caller destroys it. NULL if there is none. */
fk_shader *fk_recent_find(RecentShaders *recent, const RecentKey *key);

/* The shader stays the caller's too. */
bool fk_recent_add(RecentShaders *recent, const RecentKey *key, fk_shader *shader,
                   const fk_allocator *allocator, fk_error *error);

void fk_recent_free(RecentShaders *recent, const fk_allocator *allocator);

#endif
