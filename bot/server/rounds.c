#include "bot/server/rounds.h"

#include "bot/mirror/mirror.h"
#include "bot/review/retry.h"
#include "vcs/clock/clock.h"

static enum dg_status part_with(const struct dg_indexing *round, struct dg_error *err)
{
    const struct dg_errand *errand = &round->errand;
    const struct dg_job *job = round->job;
    int64_t id = job->target.repository_id;

    dg_mirror_discard(errand->arena,
                      dg_mirror_path(errand->arena, errand->settings->data_dir, job->forge, id));
    DG_TRY(dg_store_close_pulls(round->store, errand->arena, job, err));
    return dg_store_drop_part(round->store, errand->arena, job->forge, id, err);
}

static enum dg_status find_tips(struct dg_map *out, const struct dg_indexing *round,
                                const char *default_branch, const char *default_tip,
                                struct dg_error *err)
{
    const struct dg_errand *errand = &round->errand;
    struct dg_strs bases;

    DG_TRY(dg_store_bases(&bases, round->store, errand->arena, round->job, err));
    DG_EACH (base, &bases) {
        const char *tip = default_tip;

        if (!dg_str_is(*base, default_branch))
            DG_TRY(dg_session_tip(&tip, errand->session, base->ptr, err));
        dg_map_entry(out, errand->arena, *base)->value =
            (void *)dg_str_format(errand->arena, "%s%s", tip, default_tip).ptr;
    }
    return DG_OK;
}

static enum dg_status reconcile(const struct dg_indexing *round,
                                const struct dg_repository *repository, const char *tip,
                                struct dg_error *err)
{
    const struct dg_errand *errand = &round->errand;
    struct dg_sighting sighting = {
        .mode = dg_settings_mode(errand->settings, round->job->forge.ptr, repository->name)};
    size_t queued;

    DG_TRY(dg_session_open_pulls(&sighting.pulls, errand->session, err));
    if (sighting.pulls.len)
        DG_TRY(dg_session_groups(&sighting.groups, errand->session, err));
    DG_TRY(find_tips(&sighting.tips, round, repository->default_branch, tip, err));
    DG_TRY(dg_store_reconcile(&queued, round->store, errand->arena, round->job, &sighting,
                              dg_now_ms(), err));
    if (queued)
        dg_log(DG_LOG_INFO, errand->scope, "pull requests are to be reviewed again", "count",
               dg_str_format(errand->arena, "%zu", queued).ptr);
    return DG_OK;
}

/* The index goes first, so that the reviews find it up to date; but they do not need it to be. */
static enum dg_status visit(const struct dg_indexing *round, struct dg_error *err)
{
    const struct dg_errand *errand = &round->errand;
    struct dg_repository repository;
    struct dg_error unsaved;
    const char *tip;
    enum dg_status st = dg_session_repository(&repository, errand->session, err);

    if (st == DG_ENOTFOUND ||
        (st == DG_OK && (repository.archived || !dg_forge_serves(errand->forge, repository.name))))
        return part_with(round, err);
    if (st == DG_OK)
        st = dg_session_tip(&tip, errand->session, repository.default_branch, err);
    if (st != DG_OK && !dg_is_interruption(st) && (st != DG_EIO || round->job->failures))
        dg_index_give_up(round, err, &unsaved);
    DG_TRY(st);

    struct dg_error why;
    st = dg_index_update(round, &repository, tip, &why);
    if (!repository.read_only && !dg_is_interruption(st))
        DG_TRY(reconcile(round, &repository, tip, err));
    if (st != DG_OK)
        *err = why;
    return st;
}

struct targets DG_VEC(struct dg_target);

/* Those that the index has, and the forge did not list, are each asked about before they go. */
static enum dg_status schedule_visits(const struct dg_indexing *round,
                                      const struct dg_repositories *listed, struct dg_error *err)
{
    struct dg_arena *arena = round->errand.arena;
    struct targets targets = {0};
    struct dg_roster roster;

    DG_EACH (each, listed)
        if (!each->archived)
            DG_PUSH(arena, &targets,
                    (struct dg_target){each->id, each->name, 0, each->installation});
    DG_TRY(dg_store_roster(&roster, round->store, arena, err));
    DG_EACH (row, &roster)
        if (dg_str_eq(row->forge, round->job->forge) && (!row->listed || !listed->len))
            DG_PUSH(arena, &targets, (struct dg_target){row->id, row->name, 0, row->installation});
    return dg_store_schedule(round->store, arena, round->job->forge, targets.at, targets.len,
                             dg_now_ms(), err);
}

static enum dg_status survey(const struct dg_indexing *round, struct dg_error *err)
{
    const struct dg_errand *errand = &round->errand;
    struct dg_repositories listed = {0};
    struct dg_roster indexable = {0};
    struct dg_error why;

    if (!errand->forge)
        return schedule_visits(round, &listed, err);

    enum dg_status st = dg_session_repositories(&listed, errand->session, &why);
    if (st != DG_OK) {
        if (st != DG_EIO && !dg_is_interruption(st))
            DG_TRY(schedule_visits(round, &(struct dg_repositories){0}, err));
        *err = why;
        return st;
    }
    DG_EACH (each, &listed)
        if (!each->archived && !each->fork && errand->settings->index.enabled)
            DG_PUSH(errand->arena, &indexable,
                    (struct dg_indexed){round->job->forge, each->id, each->installation, each->name,
                                        .readership = dg_readership_of(each->visibility)});
    DG_TRY(dg_store_enrol(round->store, errand->arena, round->job->forge, &indexable, err));
    return schedule_visits(round, &listed, err);
}

enum dg_status dg_make_round(const struct dg_indexing *round, struct dg_error *err)
{
    const struct dg_errand *errand = &round->errand;
    const struct dg_job *job = round->job;

    if (!job->forge.len)
        return dg_index_import_outside(round, err);
    if (errand->forge && !job->urgent)
        DG_TRY(dg_session_give_way(errand->session, err));
    if (!job->target.repository_id)
        return survey(round, err);
    if (!errand->forge || !dg_forge_serves(errand->forge, job->target.repository))
        return part_with(round, err);
    return visit(round, err);
}
