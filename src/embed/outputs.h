/* The files that an embedding is written to. Their texts are in its arena. */
#ifndef FK_EMBED_OUTPUTS_H
#define FK_EMBED_OUTPUTS_H

#include "embed/embed.h"

/* The shaders must be in order. Fails on one whose constant would have a name that is taken. */
void fk_write_c_files(Embedding *embedding, const EmbedDesc *desc);

void fk_write_depfile(Embedding *embedding, const EmbedDesc *desc);

#endif
