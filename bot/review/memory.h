/* memory.h: what the bot knows it has written on a pull request. It is saved before each write as
 * well as after, so that whoever comes after a crash knows what may have been left half done. */
#ifndef DG_MEMORY_H
#define DG_MEMORY_H

#include "config/settings.h"

/* These values are stored. */
enum dg_phase {
    DG_UNCHECKED = 0, /* No check, or one that is to be made afresh. */
    DG_WRITING = 1,   /* A write was begun, and may or may not have been applied. */
    DG_RUNNING = 2,   /* The check is pending. */
    DG_SETTLED = 3,   /* It has its verdict. */
};

/* What the last analysis of this head came to. Strings are never NULL. */
struct dg_recollection {
    const char *tips;         /* What it rested on: the base branch's, then the default branch's. */
    const char *meaning;      /* A digest of what was published, less its links. */
    const char *fingerprints; /* Of all that can be accepted, end to end. */
    bool touches;             /* The change may edit a file that is read, so the tips matter. */
    bool failing;             /* On its own account, whatever shares its commit. */
};

#define DG_NO_RECOLLECTION                                                                         \
    ((struct dg_recollection){.tips = "", .meaning = "", .fingerprints = "", .touches = true})

/* Strings are never NULL. */
struct dg_memory {
    int64_t comment_id; /* 0 if there is none. */

    enum dg_phase phase;
    const char *name, *head, *base_branch, *place;
    const char *verdict; /* A digest of what a settled check says. */
    bool unplaced;       /* The forge would not take it where it counts. */
    enum dg_mode mode;   /* In which it was made. */

    struct dg_recollection last;
};

#define DG_NO_MEMORY                                                                               \
    ((struct dg_memory){.name = "",                                                                \
                        .head = "",                                                                \
                        .base_branch = "",                                                         \
                        .place = "",                                                               \
                        .verdict = "",                                                             \
                        .last = DG_NO_RECOLLECTION})

#endif
