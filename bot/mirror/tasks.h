/* tasks.h: what writes to a mirror. Each runs in a process of its own, and parses no repository's
 * files. Only the fetch has a token. */
#ifndef DG_MIRROR_TASKS_H
#define DG_MIRROR_TASKS_H

#include "bot/process/task.h"
#include "vcs/git/fetch.h"

struct dg_fetching {
    struct dg_fetch request;
    struct dg_fetched tips; /* Out. */
};

extern const struct dg_task dg_fetch_task;

/* Its data is the mirror's path, as a C string. */
extern const struct dg_task dg_repack_task;

#endif
