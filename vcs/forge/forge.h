/* forge.h: GitHub, GitLab and Gitea as one thing. Callers never ask which they have.
 *
 * A forge is shared by all threads and lives as long as its arena. Webhooks are in webhook.h, and
 * requests in session.h.
 */
#ifndef DG_FORGE_H
#define DG_FORGE_H

#include "vcs/forge/account.h"

struct dg_forge;

/* A pull request, which GitLab calls a merge request. */
struct dg_target {
    int64_t repository_id;    /* Survives a rename, so state is keyed by it. 0 if not known yet. */
    struct dg_str repository; /* "owner/name", as last heard. */
    int64_t number;
    int64_t installation; /* Of a GitHub App; 0 if there is none, or it is not known yet. */
};

struct dg_comment {
    int64_t id, author_id;
    struct dg_str author, body;
    bool author_could_push; /* What the delivery said, on a forge that will not say it later. */
};

/* Call it before any thread starts. Borrows the account. Fails if a key cannot be read. */
enum dg_status dg_forge_new(struct dg_forge **out, struct dg_arena *arena,
                            const struct dg_account *account, struct dg_error *err);

const struct dg_account *dg_forge_account(const struct dg_forge *forge);

/* Whether the account's list of repositories allows this one. */
bool dg_forge_serves(const struct dg_forge *forge, struct dg_str repository);

/* Reads the address of a pull request's page; false if it is not one on this forge. */
bool dg_forge_locate(struct dg_target *out, const struct dg_forge *forge, struct dg_str url);

/* The most bytes that a comment may have. */
size_t dg_forge_comment_limit(const struct dg_forge *forge);

enum {
    DG_SUMMARY_LIMIT = 65000, /* Bytes in a check's summary. */
    DG_MAX_ANNOTATIONS = 200, /* Every fifty cost a write. */
};

#endif
