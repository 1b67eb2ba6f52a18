#include "bot/server/upkeep.h"

#include "bot/mirror/mirror.h"
#include "bot/store/reports.h"
#include "vcs/clock/clock.h"

#include <errno.h>
#include <pthread.h>

struct dg_upkeep {
    const struct dg_daemon *daemon;
    struct dg_workers *workers;
    pthread_t thread;
    atomic_bool stop;
    _Atomic int64_t mirror_bytes;
};

/* A forge that has left the settings gets a last round, in which its repositories leave the index.
 */
static enum dg_status start_rounds(const struct dg_upkeep *upkeep, struct dg_arena *arena,
                                   struct dg_error *err)
{
    const struct dg_daemon *daemon = upkeep->daemon;
    struct dg_roster roster;
    struct dg_map forges = {0};

    DG_EACH (account, &daemon->settings.forges)
        dg_map_add(&forges, arena, dg_cstr(account->name));
    if (daemon->settings.index.url)
        dg_map_add(&forges, arena, DG_S(""));
    DG_TRY(dg_store_roster(&roster, daemon->store, arena, err));
    DG_EACH (row, &roster)
        dg_map_add(&forges, arena, row->forge);
    DG_EACH (forge, &forges)
        DG_TRY(dg_store_schedule(daemon->store, arena, forge->key, &(struct dg_target){0}, 1,
                                 dg_now_ms(), err));
    dg_workers_wake(upkeep->workers);
    return DG_OK;
}

static enum dg_status tidy(struct dg_upkeep *upkeep, struct dg_arena *arena, struct dg_error *err)
{
    const struct dg_daemon *daemon = upkeep->daemon;
    const struct dg_limits *limits = &daemon->settings.limits;

    upkeep->mirror_bytes = dg_mirrors_tidy(arena, &daemon->settings, &upkeep->stop);
    DG_TRY(
        dg_store_expire_reports(daemon->store, arena, dg_now_ms() - limits->keep_reports_ms, err));
    return dg_store_prune(daemon->store, arena, dg_now_ms() - limits->keep_history_ms, err);
}

static void *run(void *context)
{
    struct dg_upkeep *upkeep = context;
    const struct dg_limits *limits = &upkeep->daemon->settings.limits;
    int64_t tidy_at = dg_steady_ms();
    int64_t rounds_at = limits->reconcile_ms ? tidy_at + limits->reconcile_ms : INT64_MAX;

    while (
        dg_sleep_ms((tidy_at < rounds_at ? tidy_at : rounds_at) - dg_steady_ms(), &upkeep->stop) &&
        !upkeep->stop) {
        struct dg_arena *arena = dg_arena_new(DG_NO_BUDGET);
        bool is_round = rounds_at <= tidy_at;
        struct dg_error err;

        if ((is_round ? start_rounds(upkeep, arena, &err) : tidy(upkeep, arena, &err)) != DG_OK)
            dg_log(DG_LOG_ERROR, NULL, "upkeep failed", "error", err.message);
        if (is_round)
            rounds_at = dg_steady_ms() + limits->reconcile_ms;
        else
            tidy_at = dg_steady_ms() + limits->tidy_ms;
        dg_arena_free(arena);
    }
    return NULL;
}

int64_t dg_upkeep_mirror_bytes(const struct dg_upkeep *upkeep)
{
    return upkeep->mirror_bytes;
}

static void stop(void *object)
{
    struct dg_upkeep *upkeep = object;

    upkeep->stop = true;
    pthread_join(upkeep->thread, NULL);
}

enum dg_status dg_upkeep_start(struct dg_upkeep **out, struct dg_arena *arena,
                               const struct dg_daemon *daemon, struct dg_workers *workers,
                               struct dg_error *err)
{
    struct dg_upkeep *upkeep = *out = DG_NEW(arena, struct dg_upkeep);

    upkeep->daemon = daemon;
    upkeep->workers = workers;
    DG_TRY(start_rounds(upkeep, arena, err));
    if ((errno = pthread_create(&upkeep->thread, NULL, run, upkeep)) != 0)
        return dg_fail_errno(err, "cannot start the upkeep");
    dg_arena_defer(arena, stop, upkeep);
    return DG_OK;
}
