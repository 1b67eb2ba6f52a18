/* dirs.h: directories that only the daemon's user may enter. */
#ifndef DG_DIRS_H
#define DG_DIRS_H

#include "analysis/base/str.h"

/* Makes the directory and any missing parents. One that exists is left as it is. */
enum dg_status dg_make_private_dir(struct dg_arena *arena, const char *path, struct dg_error *err);

/* Deletes as much as it can of a directory and all below it. Follows no link. */
void dg_remove_tree(const char *path);

#endif
