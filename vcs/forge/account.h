/* account.h: one forge as the settings describe it. This is data; config/settings.h reads it. */
#ifndef DG_ACCOUNT_H
#define DG_ACCOUNT_H

#include "analysis/base/str.h"

enum dg_forge_kind { DG_GITHUB, DG_GITLAB, DG_GITEA };

/* A string that is not set is NULL. */
struct dg_account {
    enum dg_forge_kind kind;
    const char *name;
    const char *url, *api_url; /* With no "/" at the end, and no default port. */
    const char *ca_file, *proxy;
    struct dg_strs repositories; /* Patterns; none means all. */

    const char *webhook_secret;
    const char *signing_token; /* GitLab's alternative to the webhook secret. */
    const char *previous_webhook_secret, *previous_signing_token; /* Also good, for a rotation. */
    const char *token;
    const char *app_id, *private_key; /* GitHub's alternative to the token. */

    int64_t request_ms;        /* How long one request may take. */
    int64_t write_interval_ms; /* The least time between two writes. */
};

#endif
