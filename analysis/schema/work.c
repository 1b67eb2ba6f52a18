#include "analysis/schema/work.h"

#define MAX_SCRATCH (192 * DG_MIB)

struct dg_work dg_work_begin(int64_t steps)
{
    return (struct dg_work){.arena = dg_arena_new(DG_NO_BUDGET), .steps = steps};
}

void dg_work_end(struct dg_work *work)
{
    dg_arena_free(work->arena);
}

static bool is_spent(const struct dg_work *work)
{
    return work->steps < 0 || dg_arena_used(work->arena) > MAX_SCRATCH;
}

bool dg_work_spend(struct dg_work *work, size_t steps)
{
    work->steps -= (int64_t)steps;
    return !is_spent(work);
}

bool dg_work_enter(struct dg_work *work)
{
    if (!dg_work_spend(work, 1) || work->depth >= DG_WORK_MAX_DEPTH)
        return false;
    work->depth++;
    return true;
}

void dg_work_leave(struct dg_work *work)
{
    work->depth--;
}

enum dg_status dg_work_check(const struct dg_work *work, struct dg_error *err)
{
    if (is_spent(work))
        return dg_fail(err, DG_ELIMIT, "the schema is too intricate for the work budget");
    return DG_OK;
}
