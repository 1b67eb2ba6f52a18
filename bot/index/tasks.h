/* tasks.h: turns a repository, or an outside index, into records. Each runs in a confined process.
 */
#ifndef DG_INDEX_TASKS_H
#define DG_INDEX_TASKS_H

#include "bot/review/tasks.h"
#include "bot/store/index.h"

struct dg_scanning {
    struct dg_governing rule;

    struct dg_shelf shelf;         /* Out. */
    struct dg_strs of_no_interest; /* Out, for the cache. */
    struct dg_faults faults;       /* Out: the files of which nothing could be read. */
};

struct dg_imported {
    struct dg_str repository;
    bool stale;
    struct dg_shelf shelf;
};

struct dg_importing {
    struct dg_str text;
    struct DG_VEC(struct dg_imported) parts; /* Out. */
};

extern const struct dg_task dg_scan_task, dg_import_task;

#endif
