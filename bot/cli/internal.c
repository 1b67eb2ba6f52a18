/* The commands that the daemon runs as its children. */
#include "bot/cli/commands.h"
#include "bot/review/tasks.h"

enum dg_status dg_command_internal_fetch(bool *gate_failed, const struct dg_call *call,
                                         struct dg_error *err)
{
    *gate_failed = false;
    return dg_task_serve(&dg_fetch_task, &(struct dg_fetching){0}, call->arena, err);
}

enum dg_status dg_command_internal_analyse(bool *gate_failed, const struct dg_call *call,
                                           struct dg_error *err)
{
    *gate_failed = false;
    return dg_task_serve(&dg_analyse_task, &(struct dg_analysing){0}, call->arena, err);
}
