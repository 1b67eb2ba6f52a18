/* The way from a pull request to its report: the fetch, then the analysis. */
#include "bot/review/result.h"

#include "bot/process/dirs.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static enum dg_status fetch(struct dg_fetching *job, struct dg_result *out,
                            struct dg_review *review, const struct dg_pull *pull,
                            struct dg_error *err)
{
    const struct dg_account *account = dg_forge_account(review->forge);
    const struct dg_limits *limits = &review->settings->limits;
    const char *mirrors =
        dg_str_format(review->arena, "%s/mirrors", review->settings->data_dir).ptr;
    struct dg_task_call call = {limits->fetch_ms, DG_NO_BUDGET, review->stop,
                                .scope = &review->scope};
    struct dg_remote remote;

    out->failure = "Could not check: the commits could not be fetched";
    if (strlen(pull->head) >= sizeof out->base.hex)
        return dg_fail(err, DG_EINVAL, "repositories that use SHA-256 are not supported");
    DG_TRY(dg_make_private_dir(review->arena, mirrors, err));
    DG_TRY(dg_session_remote(&remote, review->session, err));
    job->request = (struct dg_fetch){
        .mirror = dg_str_format(review->arena, "%s/%s-%" PRId64 ".git", mirrors, account->name,
                                dg_session_target(review->session)->repository_id)
                      .ptr,
        .url = remote.url,
        .user = remote.user,
        .token = remote.token,
        .ca_file = account->ca_file,
        .proxy = account->proxy,
        .pull_ref = remote.pull_ref,
        .head = pull->head,
        .base_branch = pull->base_branch,
        .default_branch = pull->default_branch,
        .max_bytes = (uint64_t)limits->fetch_megabytes * DG_MIB,
    };

    enum dg_status st = dg_task_spawn(&dg_fetch_task, job, review->arena, &call, err);
    if (st != DG_OK)
        dg_session_redact(review->session, err);
    if (st == DG_ELIMIT)
        out->failure = "Could not check: the fetch reached a limit";
    /* A server that was slow may be quick next time. */
    return call.ending == DG_TASK_TIMED_OUT ? DG_EIO : st;
}

static enum dg_status analyse(struct dg_result *out, const struct dg_fetching *fetched,
                              struct dg_review *review, struct dg_error *err)
{
    const struct dg_limits *limits = &review->settings->limits;
    struct dg_task_call call = {limits->analysis_ms, (size_t)limits->analysis_megabytes * DG_MIB,
                                review->stop, .scope = &review->scope};
    struct dg_analysing job = {.mirror = fetched->request.mirror,
                               .base = fetched->tips.base,
                               .policy_from = fetched->tips.default_branch,
                               .defaults = review->settings->policy};

    snprintf(job.head.hex, sizeof job.head.hex, "%s", fetched->request.head);

    enum dg_status st = dg_task_spawn(&dg_analyse_task, &job, review->arena, &call, err);
    if (st == DG_OK) {
        *out = (struct dg_result){.report = job.report, .base = job.base};
        return DG_OK;
    }
    out->failure = call.ending == DG_TASK_CRASHED ? "Could not check: the analysis crashed"
                   : st == DG_ELIMIT              ? "Could not check: the analysis reached a limit"
                                                  : "Could not check: the analysis failed";
    /* The same input would crash it again; but the machine may merely have been busy, once. */
    if (call.ending == DG_TASK_CRASHED)
        return DG_EINVAL;
    return call.ending == DG_TASK_TIMED_OUT && review->failures == 0 ? DG_EIO : st;
}

enum dg_status dg_result_obtain(struct dg_result *out, struct dg_review *review,
                                const struct dg_pull *pull, struct dg_error *err)
{
    struct dg_fetching fetched = {0};

    DG_TRY(fetch(&fetched, out, review, pull, err));
    return analyse(out, &fetched, review, err);
}
