#include "bot/index/index.h"

#include "bot/index/tasks.h"
#include "bot/mirror/cache.h"
#include "bot/mirror/mirror.h"
#include "bot/review/retry.h"
#include "vcs/clock/clock.h"

enum dg_status dg_index_save(const struct dg_indexing *indexing, struct dg_indexed row,
                             const struct dg_shelf *shelf, struct dg_error *err)
{
    row.scanned_at = dg_now_ms();
    row.events = 0;
    DG_EACH (record, shelf)
        row.events += record->kind == DG_EVENT_RECORD;
    return dg_store_put_part(indexing->store, indexing->errand.arena, indexing->job, &row, shelf,
                             err);
}

static enum dg_status mark_stale(const struct dg_indexing *indexing, struct dg_indexed row,
                                 struct dg_str why, struct dg_error *err)
{
    row.failure = why;
    dg_log(DG_LOG_WARN, indexing->errand.scope, "not indexed", "error", why.ptr);
    return dg_store_put_part(indexing->store, indexing->errand.arena, indexing->job, &row, NULL,
                             err);
}

/* A later release may find more in the same commit. */
static struct dg_str attempt_at(struct dg_arena *arena, const char *commit)
{
    return dg_str_format(arena, DG_VERSION " %s", commit);
}

static struct dg_str key_of(struct dg_arena *arena, const struct dg_fault *fault)
{
    return dg_key(arena, DG_KEY_NAME, fault->file);
}

/* What a file declared would vanish from the index when it stopped being readable. One that never
 * was takes nothing away, unless it is the file that lists the consumers. */
static const struct dg_fault *find_loss(struct dg_arena *arena, const struct dg_indexed *row,
                                        const struct dg_faults *faults)
{
    DG_EACH (fault, faults)
        if (dg_str_is(fault->file, DG_CONSUMES_FILE) ||
            (row->commit.len && dg_str_find(row->faults, key_of(arena, fault)) == DG_NOWHERE))
            return fault;
    return NULL;
}

static enum dg_status keep(const struct dg_indexing *indexing, struct dg_indexed row,
                           const struct dg_scanning *scan, struct dg_error *err)
{
    struct dg_arena *arena = indexing->errand.arena;
    const struct dg_fault *loss = find_loss(arena, &row, &scan->faults);
    struct dg_buf faults = dg_buf_on(arena);

    row.failure = loss ? dg_str_format(arena, "%.*s:%u: %.*s", DG_FMT(loss->file), loss->line,
                                       DG_FMT(loss->message))
                       : DG_S("");
    if (loss && row.commit.len)
        return mark_stale(indexing, row, row.failure, err);
    DG_EACH (fault, &scan->faults)
        dg_buf_add(&faults, key_of(arena, fault));
    row.faults = dg_buf_str(&faults);
    row.commit = dg_cstr(scan->rule.commit.hex);
    DG_TRY(dg_index_save(indexing, row, &scan->shelf, err));
    dg_log(DG_LOG_INFO, indexing->errand.scope, "indexed", "commit", row.commit.ptr);
    return DG_OK;
}

static enum dg_status rescan(const struct dg_indexing *indexing, struct dg_indexed row,
                             const char *branch, const char *tip, struct dg_error *err)
{
    const struct dg_errand *errand = &indexing->errand;
    struct dg_fetching fetch = {.request = {.base_branch = branch, .default_branch = branch}};
    struct dg_task_call call = dg_errand_analysis(errand);
    struct dg_scanning scan = {.rule.policy = errand->settings->policy};
    struct dg_error unsaved;
    enum dg_status st = dg_mirror_fetch(&fetch, errand, err);

    scan.rule.mirror = fetch.request.mirror;
    scan.rule.commit = fetch.tips.default_branch;
    if (st == DG_OK)
        st = dg_mirror_read(&dg_scan_task, &scan, scan.rule.mirror, errand, &call, err);
    if (st == DG_OK) {
        dg_cache_save(errand->arena, scan.rule.mirror, scan.of_no_interest);
        row.attempt = attempt_at(errand->arena, scan.rule.commit.hex);
        return keep(indexing, row, &scan, err);
    }
    if (dg_is_interruption(st))
        return st;

    /* The same commit would fail in the same way. */
    bool is_final = call.ending == DG_TASK_CRASHED ||
                    (call.ending == DG_TASK_ANSWERED && (st == DG_ELIMIT || st == DG_EINVAL));
    row.attempt = attempt_at(errand->arena, is_final ? tip : "failed");
    mark_stale(indexing, row, dg_str_copy(errand->arena, dg_cstr(err->message)), &unsaved);
    return is_final ? DG_OK : st;
}

static enum dg_status find_row(const struct dg_indexed **out, const struct dg_indexing *indexing,
                               struct dg_error *err)
{
    struct dg_roster roster;

    DG_TRY(dg_store_roster(&roster, indexing->store, indexing->errand.arena, err));
    *out = dg_roster_find(&roster, indexing->job->forge, indexing->job->target.repository_id);
    return DG_OK;
}

enum dg_status dg_index_update(const struct dg_indexing *indexing,
                               const struct dg_repository *repository, const char *tip,
                               struct dg_error *err)
{
    const struct dg_errand *errand = &indexing->errand;
    const struct dg_job *job = indexing->job;
    const struct dg_indexed *was;

    DG_TRY(find_row(&was, indexing, err));
    /* A public repository can still be read after the bot has been taken off it. */
    if (repository->fork || !errand->settings->index.enabled ||
        (was && !was->listed && repository->read_only))
        return was ? dg_store_drop_part(indexing->store, errand->arena, job->forge, was->id, err)
                   : DG_OK;

    struct dg_indexed row =
        was ? *was : (struct dg_indexed){job->forge, repository->id, .listed = true};
    row.installation = dg_session_target(errand->session)->installation;
    row.name = repository->name;
    row.readership = dg_readership_of(repository->visibility);
    row.files_url = dg_cstr(dg_session_files_url(errand->session, ""));
    /* That it has become private must not wait for a scan. */
    if (!was || row.readership != was->readership || !dg_str_eq(row.name, was->name) ||
        !dg_str_eq(row.files_url, was->files_url))
        DG_TRY(dg_store_put_part(indexing->store, errand->arena, job, &row, NULL, err));
    if (dg_str_eq(row.attempt, attempt_at(errand->arena, tip)))
        return DG_OK;
    if (*tip)
        return rescan(indexing, row, repository->default_branch, tip, err);
    row.attempt = attempt_at(errand->arena, tip);
    row.commit = row.failure = row.faults = DG_S("");
    return dg_index_save(indexing, row, &(struct dg_shelf){0}, err);
}

enum dg_status dg_index_give_up(const struct dg_indexing *indexing, const struct dg_error *why,
                                struct dg_error *err)
{
    const struct dg_indexed *was;

    DG_TRY(find_row(&was, indexing, err));
    if (!was)
        return DG_OK;

    struct dg_indexed row = *was;
    row.attempt = attempt_at(indexing->errand.arena, "failed");
    return mark_stale(indexing, row, dg_str_copy(indexing->errand.arena, dg_cstr(why->message)),
                      err);
}
