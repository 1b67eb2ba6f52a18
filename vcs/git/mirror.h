/* mirror.h: keeps a bare mirror in good order. */
#ifndef DG_GIT_MIRROR_H
#define DG_GIT_MIRROR_H

#include "analysis/base/str.h"

/* Marks the mirror as one that may be damaged, for its owner to throw away. */
void dg_git_suspect(struct dg_arena *arena, const char *mirror);
bool dg_git_is_suspect(struct dg_arena *arena, const char *mirror);

/* Every fetch adds a pack. This makes one of all but the largest, so its cost follows what has been
 * fetched since the first time. Nobody else may be using the mirror. Being killed loses nothing. */
enum dg_status dg_git_repack(struct dg_arena *arena, const char *mirror, struct dg_error *err);

#endif
