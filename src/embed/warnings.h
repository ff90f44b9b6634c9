/* What was probably meant to have an effect, and has none. The shaders are as the format defines
 * them all the same, so none of it stops a build. Each function adds to the embedding's warnings.
 */
#ifndef FK_EMBED_WARNINGS_H
#define FK_EMBED_WARNINGS_H

#include "embed/folder.h"
#include "embed/scanner.h"
#include "embed/template.h"

/* The same text is added once, however many variants give cause. */
void fk_warn(Embedding *embedding, const char *text);

void fk_warn_of_no_break_space(Embedding *embedding, Draft *shader, Language language);
void fk_warn_of_ignored_parts(Embedding *embedding, const Template *template);

/* Once all shaders are made. */
void fk_warn_of_foreign_shader(Embedding *embedding, Folder *folder, const char *name);
void fk_warn_of_idle_guard(Embedding *embedding, const EmbedGuard *guard);

#endif
