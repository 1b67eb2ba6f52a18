/* The way from a pull request to its report: the fetch, then the analysis. */
#include "bot/review/result.h"

#include "bot/index/loan.h"
#include "bot/mirror/mirror.h"
#include "bot/review/tasks.h"
#include "vcs/clock/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LENDERS_CONFIRMED = 50 };

static enum dg_status fetch(struct dg_fetching *job, struct dg_result *out,
                            const struct dg_errand *errand, struct dg_error *err)
{
    out->failure = "Could not check: the commits could not be fetched";
    if (strlen(job->request.head) >= sizeof out->base.hex)
        return dg_fail(err, DG_EINVAL, "repositories that use SHA-256 are not supported");

    enum dg_status st = dg_mirror_fetch(job, errand, err);
    if (st == DG_ELIMIT)
        out->failure = "Could not check: the fetch reached a limit";
    return st;
}

static enum dg_status analyse(struct dg_analysing *job, struct dg_result *out,
                              const struct dg_review *review, struct dg_error *err)
{
    const struct dg_errand errand = dg_review_errand(review);
    struct dg_task_call call = dg_errand_analysis(&errand);
    enum dg_status st =
        dg_mirror_read(&dg_analyse_task, job, job->rule.mirror, &errand, &call, err);

    out->failure = call.ending == DG_TASK_CRASHED ? "Could not check: the analysis crashed"
                   : st == DG_ELIMIT              ? "Could not check: the analysis reached a limit"
                                                  : "Could not check: the analysis failed";
    /* The same input would crash it again; but the machine may merely have been busy, once. */
    if (call.ending == DG_TASK_CRASHED)
        return DG_EINVAL;
    return call.ending == DG_TASK_TIMED_OUT && review->failures == 0 ? DG_EIO : st;
}

/* Not every forge says when a repository turns private, so those that are about to be named to a
 * wider audience are asked. */
static enum dg_status confirm_lenders(struct dg_loan *loan, const struct dg_review *review,
                                      struct dg_error *err)
{
    size_t asked = 0;

    for (size_t i = 0; loan->readership != DG_MEMBERS && i < loan->lenders.len; i++) {
        const struct dg_indexed *row = &loan->lenders.at[i];
        const struct dg_target target = {row->id, row->name, .installation = row->installation};
        struct dg_part *part = &loan->foreign.parts.at[i];
        struct dg_repository now;

        if (part->hidden || !part->texts.len || asked++ >= MAX_LENDERS_CONFIRMED)
            continue;

        enum dg_status st = dg_session_repository(
            &now, dg_session_new(review->arena, review->forge, &target, review->stop), err);
        if (st == DG_EIO || st == DG_ESTOPPED)
            return st;
        part->hidden = st != DG_OK || dg_readership_of(now.visibility) > loan->readership;
        loan->foreign.has_hidden |= part->hidden;
    }
    return DG_OK;
}

/* Says whether an analysis could find more in the second than it did in the first. */
static bool adds_to(struct dg_result *out, struct dg_arena *arena, const struct dg_foreign *first,
                    struct dg_foreign *second)
{
    size_t kept = 0;

    DG_EACH (part, &second->parts) {
        if (!part->texts.len)
            continue;
        if (!part->hidden)
            DG_PUSH(arena, &out->shown, part->repository);
        second->parts.at[kept++] = *part;
    }
    second->parts.len = kept;
    return kept || first->has_events != second->has_events ||
           first->has_hidden != second->has_hidden || first->is_partial != second->is_partial ||
           first->failure.len != second->failure.len;
}

/* The first analysis has no records, and says which it would need. Most changes need none. */
static enum dg_status analyse_with_index(struct dg_analysing *job, struct dg_result *out,
                                         const struct dg_review *review, const struct dg_pull *pull,
                                         struct dg_error *err)
{
    const struct dg_target *target = dg_session_target(review->session);
    struct dg_analysing again = *job;
    struct dg_loan loan = {
        .arena = review->arena,
        .settings = review->settings,
        .store = review->store,
        .forge = dg_cstr(dg_forge_account(review->forge)->name),
        .repository = target->repository,
        .repository_id = target->repository_id,
        .readership = dg_readership_of(pull->visibility),
        .watcher = target->number > 0 ? review->job : NULL,
    };

    out->failure = "Could not check: the index could not be consulted";
    DG_TRY(dg_loan_open(&loan, err));
    job->foreign = loan.foreign;
    job->foreign.parts.len = 0;
    DG_TRY(analyse(job, out, review, err));
    out->failure = "Could not check: the index could not be consulted";
    DG_TRY(dg_loan_take(&loan, &job->foreign.wanted, job->foreign.follows_routes, err));
    DG_TRY(confirm_lenders(&loan, review, err));
    if (!adds_to(out, review->arena, &job->foreign, &loan.foreign))
        return DG_OK;
    again.foreign = loan.foreign;
    *job = again;
    return analyse(job, out, review, err);
}

enum dg_status dg_result_obtain(struct dg_result *out, struct dg_review *review,
                                const struct dg_pull *pull, struct dg_error *err)
{
    const struct dg_errand errand = dg_review_errand(review);
    struct dg_fetching fetched = {.request = {.head = pull->head,
                                              .base_branch = pull->base_branch,
                                              .default_branch = pull->default_branch}};

    DG_TRY(fetch(&fetched, out, &errand, err));
    out->tips = fetched.tips;

    struct dg_analysing job = {
        .rule = {fetched.request.mirror, fetched.tips.default_branch, review->settings->policy},
        .base = fetched.tips.base,
        .has_index = review->store && review->settings->index.enabled,
    };
    snprintf(job.head.hex, sizeof job.head.hex, "%s", pull->head);
    if (*pull->base_commit)
        snprintf(job.base.hex, sizeof job.base.hex, "%s", pull->base_commit);

    int64_t started = dg_steady_ms();
    DG_TRY(job.has_index ? analyse_with_index(&job, out, review, pull, err)
                         : analyse(&job, out, review, err));
    dg_log(DG_LOG_DEBUG, &review->scope, "analysed", "took",
           dg_str_format(review->arena, "%" PRId64 "ms", dg_steady_ms() - started).ptr);
    out->failure = NULL;
    out->report = job.report;
    out->base = job.base;
    out->inert = !job.touches;
    return DG_OK;
}
