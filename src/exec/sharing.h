/* When a pass takes its sizes as uniforms, so as to share its program with other shapes.
 *
 * That saves a compile, which takes as long as some ten million steps of a shader, and makes each
 * draw slower: hardly, if the pass works in place; a little, if it is a block kernel; and else up
 * to several times. A kernel's first shape always keeps its constants. */
#ifndef FK_EXEC_SHARING_H
#define FK_EXEC_SHARING_H

#include <fragkit/runtime.h>

struct Pass;

enum { REMEMBERED_FAMILIES = 64 };

/* The shaders that have one text when their sizes are uniforms. Texts are known by their hashes,
 * since a collision costs no more than a poor choice. */
typedef struct Family {
    uint64_t text;
    uint64_t last_member; /* its text with constants */
    int members;          /* how often that has changed */
} Family;

/* The most recently met first. */
typedef struct Families {
    Family items[REMEMBERED_FAMILIES];
} Families;

/* A pass's other shader. */
typedef struct Offer {
    fk_shader *shader; /* NULL if there is none */
    Family family;     /* as it stands with this pass */
} Offer;

/* Loop trips, with one at least for each element; a draw takes some nanoseconds for each. */
double fk_shader_steps(const fk_shader *shader);

/* For a pass that is generated from `desc` and not yet compiled. Makes no offer if its own program
 * is at hand. False only if memory runs out. */
bool fk_offer_make(fk_device *device, const struct Pass *pass, const fk_generate_desc *desc,
                   Offer *offer, fk_error *error);

/* Whether the offer's draws need no address, and take about as long as with constants. */
bool fk_offer_is_in_place(const Offer *offer);

/* Exchanges the pass's shader with the offer's, and has `desc` say which it now is. */
void fk_offer_exchange(Offer *offer, struct Pass *pass, fk_generate_desc *desc);

#endif
