/* tasks.h: the two steps of a review that run in processes of their own.
 *
 * The fetch has the token and parses no repository file. The analysis parses them and has no
 * secret.
 */
#ifndef DG_TASKS_H
#define DG_TASKS_H

#include "analysis/report/report.h"
#include "bot/process/task.h"
#include "vcs/git/fetch.h"

struct dg_fetching {
    struct dg_fetch request;
    struct dg_fetched tips; /* Out. */
};

struct dg_analysing {
    const char *mirror;
    struct dg_commit head;
    struct dg_commit base;        /* Out, too: see dg_compare_commits. */
    struct dg_commit policy_from; /* The default branch, since an author can choose the base. */
    struct dg_policy defaults;
    struct dg_report report; /* Out. */
};

extern const struct dg_task dg_fetch_task, dg_analyse_task;

#endif
