/* tasks.h: the steps of a review that parse a repository's files. Each runs in a process of its
 * own, which has no secret and can read nothing but the mirror. */
#ifndef DG_TASKS_H
#define DG_TASKS_H

#include "analysis/index/foreign.h"
#include "bot/process/task.h"
#include "vcs/git/repo.h"

/* Where a policy is to be had. */
struct dg_governing {
    const char *mirror;
    struct dg_commit commit; /* The default branch's, since an author can choose the base. */
    struct dg_policy policy; /* In: the defaults. */
};

void dg_wire_governing(struct dg_wire *wire, void *governing);
void dg_confine_to_mirror(struct dg_sandbox *sandbox, const void *governing);

/* In a child: lays the repository's policy over the defaults. The report, which may be NULL, is
 * told if that cannot be read. */
enum dg_status dg_governing_open(struct dg_repo **repo, struct dg_governing *governing,
                                 struct dg_report *report, struct dg_arena *arena,
                                 struct dg_error *err);

struct dg_analysing {
    struct dg_governing rule;
    struct dg_commit head;
    struct dg_commit base; /* Out, too: see dg_compare_commits. */
    bool has_index;
    struct dg_foreign foreign; /* Out, too. */

    struct dg_report report; /* Out. */
    bool touches;            /* Out. */
};

extern const struct dg_task dg_analyse_task;

/* Its data is a struct dg_governing, whose policy it replaces. */
extern const struct dg_task dg_policy_task;

#endif
