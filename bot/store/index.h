/* index.h: each repository's part of the index, as the database holds it. Any thread may call it.
 *
 * The text of a record means nothing here; see analysis/index/part.h. Results live in the arena.
 */
#ifndef DG_STORE_INDEX_H
#define DG_STORE_INDEX_H

#include "bot/store/store.h"

/* Who may read a repository. Stored, so the values are fixed. */
enum dg_readership { DG_ANYONE = 0, DG_SIGNED_IN = 1, DG_MEMBERS = 2 };

struct dg_indexed {
    struct dg_str forge; /* Empty for what comes from the outside index. */
    int64_t id, installation;
    struct dg_str name; /* "owner/name". */
    enum dg_readership readership;
    struct dg_str commit;    /* That the part is from; empty if no scan has succeeded. */
    struct dg_str files_url; /* Takes a path at its end; or is empty. */
    struct dg_str failure;   /* Why the last scan failed, which makes the part stale; or empty. */
    int64_t scanned_at;      /* When a scan last succeeded. */
    int64_t events;
};

struct dg_roster DG_VEC(struct dg_indexed);

struct dg_shelved {
    struct dg_str forge;
    int64_t repository_id;
    struct dg_str digest, text;
    struct dg_strs keys; /* Only on the way in. */
    struct dg_strs leads;
    struct dg_str subject; /* DOMAIN/ID, for an event or a consumer; on the way in. */
    struct dg_str listing; /* What a list of events shows, for an event; on the way in. */
};

struct dg_shelf DG_VEC(struct dg_shelved);

/* Every repository, by forge and name. */
enum dg_status dg_store_roster(struct dg_roster *out, struct dg_store *store,
                               struct dg_arena *arena, struct dg_error *err);

#endif
