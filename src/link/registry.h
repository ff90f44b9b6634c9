/* The registry: libraries, each preprocessed once and indexed by the names that it declares. */
#ifndef FK_LINK_REGISTRY_H
#define FK_LINK_REGISTRY_H

#include "glsl/preprocess/preprocess.h"
#include "glsl/tree/tree.h"

/* One global declaration, under one of its names. */
typedef struct Declaration {
    struct Declaration *next; /* of the same name, the latest first */
    const struct Library *library;
    const Name *name;
    const Token *first;
    int number; /* within the library; declarators of one declaration share it */
    bool is_function;
    Role role; /* of a built-in routine */
} Declaration;

typedef struct Library {
    int number; /* among the libraries of a generation */
    int precedence;
    bool is_built_in;
    TokenList tokens;
    VECTOR(Declaration) declarations;
} Library;

typedef struct Provider {
    const char *name;
    int precedence;
    bool (*provide)(const fk_request *request, fk_text *text, void *user);
    void *user;
} Provider;

struct fk_registry {
    Job job;
    Names names;
    NameMap declarations;
    VECTOR(Provider) providers;
    int library_count; /* providers included */
};

/* Finds where each global declaration of the library starts and what it declares, without parsing
 * it, and enters them all in the map; or fails, and enters none. (index.c) */
void fk_index_library(Job *job, Library *library, NameMap *declarations);

/* Checks the lists of defines and of include paths. */
bool fk_check_preprocess(const fk_preprocess *preprocess, fk_error *error);

#endif
