/* index.h: keeps each repository's part of the index up to date. Any thread may call it.
 *
 * What changes is told as keys, each of 16 hexadecimal digits. A review says which keys it
 * depended on, so it needs doing again only if one of those is among them.
 */
#ifndef DG_INDEX_H
#define DG_INDEX_H

#include "bot/log/log.h"
#include "bot/store/index.h"
#include "vcs/forge/session.h"

/* One repository, for which the caller sees to it that only one call runs at a time. */
struct dg_indexing {
    struct dg_arena *arena;
    const struct dg_settings *settings;
    struct dg_store *store;
    struct dg_forge *forge;
    struct dg_session *session; /* It has read the repository. A drop needs none. */
    const atomic_bool *stop;
    struct dg_scope scope;

    struct dg_strs changed; /* Out, even on failure. */
};

/* Notes the repository's name and readership, and scans its default branch unless the part is
 * already from that tip. The tip is empty if it is not known, and the branch if there are no
 * commits. A failure leaves the last good part, marked stale. */
enum dg_status dg_index_update(struct dg_indexing *job, enum dg_readership readership,
                               const char *default_branch, const char *tip, struct dg_error *err);

/* For a repository that is deleted, archived or no longer served. One that is not there is fine. */
enum dg_status dg_index_drop(struct dg_indexing *job, struct dg_str forge, int64_t repository_id,
                             struct dg_error *err);

#endif
