/* browse.h: the index for those who hold its token, from whom nothing is hidden. */
#ifndef DG_BROWSE_H
#define DG_BROWSE_H

#include "analysis/index/foreign.h"
#include "bot/process/wire.h"
#include "bot/store/index.h"
#include "config/settings.h"

/* The whole index in the format autocatalog/graph-v1, and when it last changed, by dg_now_ms.
 * Fails with DG_ELIMIT once the arena is spent. */
enum dg_status dg_index_export(struct dg_str *out, int64_t *changed_at, struct dg_store *store,
                               struct dg_arena *arena, struct dg_error *err);

/* The newest version of an event in one repository. */
struct dg_listed {
    const struct dg_indexed *repository;
    struct dg_str key, version, name, summary, owner;
    bool deprecated, needs_review;
    size_t consumers;
};

struct dg_listings DG_VEC(struct dg_listed);

/* Sorted by key, then repository. */
enum dg_status dg_index_list(struct dg_listings *out, const struct dg_settings *settings,
                             struct dg_store *store, struct dg_arena *arena, struct dg_error *err);

/* Loads what dg_foreign_view needs for an event of that repository, from the repositories that
 * share an index with it, which are given too. Fails with DG_ENOTFOUND if there is no such
 * repository. */
enum dg_status dg_index_load_event(struct dg_foreign *out, struct dg_roster *roster,
                                   const struct dg_settings *settings, struct dg_store *store,
                                   struct dg_arena *arena, struct dg_str forge,
                                   struct dg_str repository, struct dg_str key,
                                   struct dg_error *err);

/* Describes all but what an analysis gives back. */
void dg_wire_foreign(struct dg_wire *wire, struct dg_foreign *foreign);

#endif
