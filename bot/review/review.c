#include "bot/review/review.h"

#include "bot/review/check.h"
#include "bot/review/result.h"
#include "render/markdown.h"
#include "vcs/clock/clock.h"

#include <string.h>

enum { LONGEST_BACK_OFF_MS = 5 * 60 * 1000 };

const char *const dg_outcome_names[] = {
    [DG_UNFINISHED] = "unfinished", [DG_PASSED] = "passed",       [DG_FAILED] = "failed",
    [DG_ERRED] = "error",           [DG_OVERTAKEN] = "overtaken", [DG_CLOSED] = "closed",
    [DG_WAITING] = "waiting",
};

bool dg_may_pass(enum dg_status status)
{
    /* A new pull request can be missing, and a new token unknown, for several seconds. */
    return status != DG_EINVAL && status != DG_ELIMIT;
}

int64_t dg_back_off_ms(const struct dg_limits *limits, int64_t failures)
{
    int64_t delay = limits->retry_ms;

    while (--failures > 0 && delay < LONGEST_BACK_OFF_MS)
        delay = delay * 2 < LONGEST_BACK_OFF_MS ? delay * 2 : LONGEST_BACK_OFF_MS;
    /* Up to a quarter less, so that jobs which failed together do not return together. */
    return delay - dg_steady_ms() * 7919 % (delay / 4 + 1);
}

static enum dg_status read_pull(struct dg_pull *out, struct dg_review *review, struct dg_error *err)
{
    DG_TRY(dg_session_pull(out, review->session, err));
    review->scope.repository = dg_session_target(review->session)->repository;
    return DG_OK;
}

/* Either the event came out of order or the API is behind, and only time will tell which. */
static bool contradicts_event(const struct dg_review *review, const struct dg_pull *pull)
{
    return review->age_ms < review->settings->limits.lag_ms && review->expected_head.len &&
           (!dg_str_is(review->expected_head, pull->head) ||
            (review->expected_base.len && !dg_str_is(review->expected_base, pull->base_branch)));
}

/* A status in a pipeline of its own would turn a merge request green before its CI has begun. */
static bool should_wait(const struct dg_review *review, const struct dg_pull *pull)
{
    if (dg_check_is_settled(review, pull))
        return review->look_again;
    return pull->place_expected && review->age_ms < review->settings->limits.pipeline_wait_ms &&
           !dg_check_is_open(review);
}

static enum dg_status post_comment(struct dg_review *review, bool worth_creating,
                                   struct dg_error *err)
{
    struct dg_comment comment;

    DG_TRY(dg_session_find_comment(&comment, review->session, DG_COMMENT_MARKER,
                                   review->memory.comment_id, err));
    review->memory.comment_id = comment.id;
    DG_TRY(dg_check_save(review, err));
    if (!comment.id && !worth_creating)
        return DG_OK;
    DG_TRY(dg_session_put_comment(&comment, review->session, review->comment, err));
    review->memory.comment_id = comment.id;
    return dg_check_save(review, err);
}

static enum dg_outcome outcome_of(const struct dg_result *result)
{
    if (result->failure)
        return DG_ERRED;
    return dg_report_tally(&result->report).blocking ? DG_FAILED : DG_PASSED;
}

/* The comment goes first so that the check can link to it, but the verdict never waits for it. */
static enum dg_status publish(struct dg_review *review, const struct dg_pull *pull,
                              const struct dg_result *result, bool with_comment,
                              struct dg_error *err)
{
    enum dg_status commented = DG_OK;
    struct dg_error comment_err;

    review->comment =
        dg_result_comment(result, review, pull, dg_forge_comment_limit(review->forge));
    if (!review->dry_run) {
        if (with_comment)
            commented =
                post_comment(review, result->failure || result->report.findings.len, &comment_err);
        DG_TRY(dg_check_settle(review, pull, dg_result_verdict(result, review, pull), err));
    }
    review->outcome = outcome_of(result);
    if (commented != DG_OK)
        *err = comment_err;
    return commented;
}

/* A result for an old head is still true of that commit. One for an old base is true of nothing:
 * the check stays pending until the next review. */
static enum dg_status give_way(struct dg_review *review, const struct dg_pull *was,
                               const struct dg_pull *now, const struct dg_result *result,
                               struct dg_error *err)
{
    if (strcmp(was->base_branch, now->base_branch) == 0 && dg_check_is_open(review))
        DG_TRY(dg_check_settle(review, was, dg_result_verdict(result, review, was), err));
    DG_TRY(dg_check_retire(review, now, err));
    review->outcome = now->open ? DG_OVERTAKEN : DG_CLOSED;
    review->look_again = now->open;
    return DG_OK;
}

static enum dg_status conclude(struct dg_review *review, const struct dg_pull *was,
                               const struct dg_pull *now, const struct dg_result *result,
                               struct dg_error *err)
{
    if (!now->open || strcmp(now->head, was->head) != 0 ||
        strcmp(now->base_branch, was->base_branch) != 0)
        return give_way(review, was, now, result, err);
    return publish(review, now, result, true, err);
}

/* Fills *pull and *result as far as it gets. */
static enum dg_status attempt(struct dg_review *review, struct dg_pull *pull,
                              struct dg_result *result, struct dg_error *err)
{
    DG_TRY(read_pull(pull, review, err));
    DG_TRY(dg_check_retire(review, pull, err));
    review->look_again = pull->open && contradicts_event(review, pull);
    if (!pull->open || should_wait(review, pull)) {
        review->outcome = pull->open ? DG_WAITING : DG_CLOSED;
        review->look_again = pull->open;
        return DG_OK;
    }
    if (!review->dry_run)
        DG_TRY(dg_check_open(review, pull, err));
    DG_TRY(dg_result_obtain(result, review, pull, err));

    struct dg_pull now = *pull;
    if (!review->dry_run)
        DG_TRY(read_pull(&now, review, err));
    return conclude(review, pull, &now, result, err);
}

/* With the pull request out of reach, the event or the pending check still names a commit. */
static enum dg_status fail_blind(struct dg_review *review, const struct dg_result *result,
                                 struct dg_error *err)
{
    bool pending = dg_check_is_open(review) && !review->expected_head.len;
    struct dg_pull pull = {
        .open = true,
        .head = pending ? review->memory.head : review->expected_head.ptr,
        .base_branch = pending ? review->memory.base_branch : review->expected_base.ptr,
        .default_branch = "",
        .place = "",
        .source_branch = "",
    };

    if (!pending && !review->expected_head.len)
        return dg_fail(err, DG_EINVAL, "%s", result->cause.message);
    if (dg_check_is_settled(review, &pull))
        return DG_OK;
    DG_TRY(dg_check_retire(review, &pull, err));
    /* The event may be an old one, so it must not replace a report that is already there. */
    return publish(review, &pull, result, !review->memory.comment_id, err);
}

static enum dg_status fail_check(struct dg_review *review, const struct dg_pull *pull,
                                 const struct dg_result *result, struct dg_error *err)
{
    struct dg_pull now;

    if (!pull->head)
        return fail_blind(review, result, err);
    /* A verdict that this very commit and base have earned is not spoilt by a failed second look.
     */
    if (dg_check_is_settled(review, pull))
        return DG_OK;
    return conclude(review, pull, read_pull(&now, review, err) == DG_OK ? &now : pull, result, err);
}

enum dg_status dg_review_run(struct dg_review *review, struct dg_error *err)
{
    struct dg_result result = {0};
    struct dg_pull pull = {0};
    enum dg_status st = attempt(review, &pull, &result, err);

    if (st == DG_OK || review->outcome != DG_UNFINISHED || st == DG_EBUSY || st == DG_ESTOPPED ||
        (dg_may_pass(st) && !result.hopeless && !review->last_try))
        return st;

    dg_log(DG_LOG_ERROR, &review->scope, "review cannot be completed", "error", err->message);
    review->cause = *err;
    result = (struct dg_result){
        .failure = result.failure ? result.failure : "Could not check: a call to the forge failed",
        .cause = *err};
    st = fail_check(review, &pull, &result, err);
    if (st == DG_OK && review->outcome == DG_UNFINISHED)
        review->outcome = DG_ERRED;
    return st;
}
