/* result.h: fetches and analyses a pull request, and words what came of it. Writes nothing. */
#ifndef DG_RESULT_H
#define DG_RESULT_H

#include "bot/review/review.h"
#include "bot/review/tasks.h"

struct dg_result {
    struct dg_report report;
    struct dg_commit base; /* What findings in the base refer to. */

    /* What the report rests on. */
    struct dg_fetched tips; /* Empty if the fetch failed. */
    bool touches;           /* The change edits a file that the analysis could read. */
    struct dg_strs keys;    /* What was asked of the index, whether or not it was there. */

    /* Who may accept, by the policy on the default branch. */
    bool policy_known;
    enum dg_role accept;
    bool forbid_author;

    /* If the check could not be made: constant words for what went wrong, and the cause. */
    const char *failure;
    struct dg_error cause;
    bool check_only; /* The comment is to be left alone. */
};

/* On failure, *out says so too. */
enum dg_status dg_result_obtain(struct dg_result *out, struct dg_review *review,
                                const struct dg_pull *pull, struct dg_error *err);

struct dg_str dg_result_comment(const struct dg_result *result, const struct dg_review *review,
                                const struct dg_pull *pull, size_t max_bytes);

struct dg_check dg_result_verdict(const struct dg_result *result, const struct dg_review *review,
                                  const struct dg_pull *pull);

#endif
