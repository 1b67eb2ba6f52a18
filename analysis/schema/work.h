/* work.h: the budget of one job on schemas: steps, depth of recursion and scratch memory.
 *
 * Whoever is refused a step or a level answers "unknown", so a spent budget never proves anything.
 * Steps are counted and not timed, which makes an answer the same on every machine.
 */
#ifndef DG_SCHEMA_WORK_H
#define DG_SCHEMA_WORK_H

#include "analysis/base/str.h"

enum { DG_WORK_MAX_DEPTH = 1000 };

struct dg_work {
    struct dg_arena *arena; /* Scratch: what outlives the job must be copied out. */
    int64_t steps;          /* What is left. */
    unsigned depth;
    void *match_state; /* For pattern.c, which makes it on first use. */
};

struct dg_work dg_work_begin(int64_t steps);
void dg_work_end(struct dg_work *work);

/* False once the steps or the memory are spent. */
bool dg_work_spend(struct dg_work *work, size_t steps);

/* Spends a step and goes down a level. If it returns true, dg_work_leave must follow. */
bool dg_work_enter(struct dg_work *work);
void dg_work_leave(struct dg_work *work);

/* Fails with DG_ELIMIT if the budget is spent. */
enum dg_status dg_work_check(const struct dg_work *work, struct dg_error *err);

#endif
