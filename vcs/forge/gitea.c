/* Gitea and Forgejo: GitHub's API with a few differences. */
#include "vcs/forge/crypto.h"
#include "vcs/forge/github/github.h"

static bool authentic(const struct dg_hook_key *key, const struct dg_delivery *delivery)
{
    return dg_hmac_hex_matches(dg_delivery_header(delivery, "X-Gitea-Signature"), key->bytes,
                               delivery->body);
}

static bool moves_pull(struct json_object *payload)
{
    return dg_jsonc_is(payload, "action", "opened") || dg_jsonc_is(payload, "action", "reopened") ||
           dg_jsonc_is(payload, "action", "synchronized") ||
           dg_jsonc_is(payload, "action", "closed") ||
           (dg_jsonc_is(payload, "action", "edited") && dg_jsonc_at(payload, "changes.ref"));
}

/* Deleting a merged branch retargets the pull requests stacked on it, in silence. */
static void note_merge(struct dg_hook *out, struct json_object *pull)
{
    if (dg_jsonc_bool(pull, "merged") &&
        dg_jsonc_int(pull, "head.repo_id") == out->target.repository_id &&
        !dg_str_eq(dg_jsonc_str(pull, "head.label"),
                   dg_jsonc_str(pull, "base.repo.default_branch"))) {
        out->merged_branch = dg_jsonc_str(pull, "head.label");
        out->merged_into = dg_jsonc_str(pull, "base.ref");
    }
}

static void decode(struct dg_hook *out, struct dg_arena *arena, const struct dg_delivery *delivery,
                   struct json_object *payload)
{
    struct dg_str event = dg_delivery_header(delivery, "X-Gitea-Event");

    (void)arena;
    if (dg_str_is(event, "pull_request") && moves_pull(payload)) {
        dg_github_decode_pull(out, payload);
        note_merge(out, dg_jsonc_at(payload, "pull_request"));
    } else if (dg_str_is(event, "issue_comment")) {
        dg_github_decode_comment(out, payload);
        out->comment.author_could_push = dg_jsonc_bool(payload, "repository.permissions.push");
    }
}

/* Only a repository's administrators may ask about others. Failing that, the signed delivery gave
 * the commenter's own rights. */
static enum dg_status may_command(bool *out, struct dg_session *session,
                                  const struct dg_comment *comment, struct dg_error *err)
{
    enum dg_status st = dg_github_may_command(out, session, comment, err);

    if (st != DG_EDENIED)
        return st;
    *out = comment->author_could_push;
    return DG_OK;
}

const struct dg_forge_ops dg_gitea_ops = {
    .delivery_headers = (const char *const[]){"X-Gitea-Delivery", NULL},
    .authentic = authentic,
    .takes_forms = false, /* It signs the JSON inside a form, and not the body. */
    .decode = decode,
    .pull_page = "/pulls/",
    .file_page = "/src/commit/",
    .comment_anchor = "#issuecomment-",
    .pull_refs = "refs/pull/",
    .git_user = "driftgate",
    .token_header = "Authorization: token ",
    .headers = (const char *const[]){"Accept: application/json", NULL},
    .sign_in = dg_sign_in_with_token,
    .identify = dg_identify_user,
    .read_pull = dg_github_read_pull,
    .may_command = may_command,
    .set_check = dg_github_set_status,
    .comments = &dg_github_comments,
    .comment_limit = 1000000,
};
