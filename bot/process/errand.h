/* errand.h: what any piece of work on a repository needs. All of it is borrowed. */
#ifndef DG_ERRAND_H
#define DG_ERRAND_H

#include "bot/process/task.h"
#include "vcs/forge/repository.h"

struct dg_errand {
    struct dg_arena *arena;
    const struct dg_settings *settings;
    struct dg_forge *forge;
    struct dg_session *session;
    const atomic_bool *stop;
    const struct dg_scope *scope;
};

/* The limits for a child that parses a repository's files. */
static inline struct dg_task_call dg_errand_analysis(const struct dg_errand *errand)
{
    const struct dg_limits *limits = &errand->settings->limits;

    return (struct dg_task_call){limits->analysis_ms, (size_t)limits->analysis_megabytes * DG_MIB,
                                 errand->stop, .scope = errand->scope};
}

#endif
