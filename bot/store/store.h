/* store.h: the durable queue, and the bot's memory of each pull request. Any thread may call it.
 *
 * A job says "look at this pull request", so there is at most one for each, and events that come
 * while it waits or runs collapse into one more look. Commands do not collapse. A worker holds a
 * job by a lease; once that is lost, whatever the worker asks fails with DG_ESTOPPED.
 * Times are by dg_now_ms, and are passed in. Results live in the arena of the call.
 */
#ifndef DG_STORE_H
#define DG_STORE_H

#include "bot/review/memory.h"
#include "vcs/forge/webhook.h"

struct dg_store;

struct dg_job {
    int64_t lease; /* 0 if no job was due. */
    struct dg_str forge, delivery;
    struct dg_target target;
    bool review; /* If not, it is there for its commands alone. */
    struct dg_str expected_head, expected_base;
    int64_t requested_at, failures;
    struct dg_memory memory;
    struct DG_VEC(struct dg_comment) commands; /* Not yet obeyed, oldest first. */
};

/* What is left of a job when its worker lets go. */
struct dg_remainder {
    bool review;
    int64_t due_at, failures; /* Ignored if an event has come meanwhile. */
};

/* database is PostgreSQL's URL, or NULL for an SQLite file in data_dir. Fails with DG_EBUSY if
 * another daemon has data_dir; the jobs that the last one there held are free at once. The store
 * lives as long as the arena. */
enum dg_status dg_store_open(struct dg_store **out, struct dg_arena *arena, const char *data_dir,
                             const char *database, struct dg_error *err);

/* Checks that the database could be opened and written, and describes it in a phrase. It changes
 * nothing, and is safe beside a running daemon. */
enum dg_status dg_store_probe(struct dg_str *out, struct dg_arena *arena, const char *data_dir,
                              const char *database, struct dg_error *err);

/* Queues what the event asks for, and says whether that was anything. A comment's body is stored as
 * it is given, so cut it down to its commands first. */
enum dg_status dg_store_enqueue(bool *queued, struct dg_store *store, struct dg_arena *arena,
                                const char *forge, struct dg_str delivery,
                                const struct dg_hook *event, int64_t now, struct dg_error *err);

/* Queues a fresh review of the repository's other pull requests that have this head. */
enum dg_status dg_store_recheck_twins(struct dg_store *store, struct dg_arena *arena,
                                      const struct dg_job *job, const char *head, int64_t now,
                                      struct dg_error *err);

/* Takes the job that has been due longest. If there is none, *next_due says when one will be, or is
 * INT64_MAX. */
enum dg_status dg_store_claim(struct dg_job *out, int64_t *next_due, struct dg_store *store,
                              struct dg_arena *arena, int64_t now, int64_t lease_ms,
                              struct dg_error *err);

enum dg_status dg_store_renew(struct dg_store *store, struct dg_arena *arena, int64_t lease,
                              int64_t until, struct dg_error *err);

enum dg_status dg_store_remember(struct dg_store *store, struct dg_arena *arena,
                                 const struct dg_job *job, const struct dg_memory *memory,
                                 struct dg_error *err);

/* Marks a command as dealt with. With recheck, the job and its memory now ask for a fresh review.
 */
enum dg_status dg_store_close_command(struct dg_store *store, struct dg_arena *arena,
                                      struct dg_job *job, int64_t comment_id, bool recheck,
                                      struct dg_error *err);

/* Ends the lease, and the job too if nothing is left to do. */
enum dg_status dg_store_release(struct dg_store *store, struct dg_arena *arena,
                                const struct dg_job *job, struct dg_remainder remainder,
                                struct dg_error *err);

/* Jobs that are queued, waiting or running. */
enum dg_status dg_store_count(int64_t *out, struct dg_store *store, struct dg_arena *arena,
                              struct dg_error *err);

#endif
