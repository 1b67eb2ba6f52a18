/* settings.h: the daemon's settings, from a YAML file or the environment. See docs/settings.md. */
#ifndef DG_SETTINGS_H
#define DG_SETTINGS_H

#include "analysis/report/policy.h"
#include "vcs/forge/account.h"

enum dg_log_level { DG_LOG_DEBUG, DG_LOG_INFO, DG_LOG_WARN, DG_LOG_ERROR };

/* "debug", "info", "warn" and "error", then NULL. */
extern const char *const dg_log_level_names[];

struct dg_limits {
    int64_t request_ms;
    int64_t fetch_ms, fetch_megabytes;
    int64_t analysis_ms, analysis_megabytes;
    int64_t attempts, retry_ms, give_up_ms;
    int64_t lag_ms, pipeline_wait_ms;
    int64_t lease_ms, shutdown_ms;
};

struct dg_settings {
    const char *listen;
    const char *public_url, *database, *index_token; /* Or NULL. */
    const char *data_dir;
    int64_t workers;
    bool check_per_base;
    enum dg_log_level log_level;
    struct dg_limits limits;
    struct dg_policy policy; /* What a repository's own file is laid over. */
    struct DG_VEC(struct dg_account) forges;
};

/* Reads the file at path or, if that is NULL, the one that DRIFTGATE_CONFIG names; with neither,
 * DRIFTGATE_* variables describe one forge. Only a caller that listens needs webhook secrets.
 * The settings live in the arena. An error gives the file and line, and never a secret. */
enum dg_status dg_settings_load(struct dg_settings *out, struct dg_arena *arena, const char *path,
                                bool listens, struct dg_error *err);

#endif
