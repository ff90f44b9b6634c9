/* When a dispatch takes its sizes as uniforms, so as to share its program with other shapes.
 *
 * That saves a compile, which takes as long as some ten million steps of a shader, and makes each
 * draw slower: hardly, if it works in place; a little, if it is a block kernel; and else up to
 * several times. A kernel's first shape always keeps its constants. */
#ifndef FK_EXEC_SHARING_H
#define FK_EXEC_SHARING_H

#include "dispatch/plan.h"
#include "gl/objects/program.h"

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

/* What a plan is loaded for. */
typedef enum Tenure {
    TENURE_PASSING,  /* It may never run again, and a later run may compile. */
    TENURE_PREPARED, /* The caller has asked for this shape, and no run may compile. */
    TENURE_GRAPH     /* Likewise, but it has many programs, so the light ones give way. */
} Tenure;

/* What is decided for one dispatch. */
typedef struct Share {
    fk_shader *shader; /* with uniform sizes; NULL if the dispatch keeps its own */
    double runs_left; /* until it is worth a program of its own; infinite if nothing is to change */
    Family family;    /* as it stands with this dispatch */
} Share;

/* Fills in the zeroed share of one dispatch with the shader that it could share, if there is one;
 * the caller destroys that. False only if memory runs out. */
bool fk_offer_share(Families *families, const Programs *programs, const Plan *plan, size_t index,
                    Share *share, fk_error *error);

/* Keeps the offers that are worth it. They are chosen together, so that dispatches which differ
 * only in their sizes can have one program between them. */
void fk_choose_shares(const Plan *plan, Tenure tenure, Share *shares);

#endif
