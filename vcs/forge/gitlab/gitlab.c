#include "vcs/forge/gitlab/gitlab.h"

#include "analysis/base/url.h"

enum { DEVELOPER = 30 };

/* By id, because after a rename GitLab refuses writes to the old path. */
static const char *request_path(const struct dg_session *session)
{
    return DG_PATH(session, "/projects/%" PRId64 "/merge_requests/%" PRId64,
                   session->target.repository_id, session->target.number);
}

static enum dg_status read_project(struct dg_pull *out, struct dg_session *session,
                                   struct dg_error *err)
{
    const struct dg_target *target = &session->target;
    const char *key = target->repository_id ? DG_PATH(session, "%" PRId64, target->repository_id)
                                            : dg_url_encode(session->arena, target->repository);
    const char *const gate = "only_allow_merge_if_pipeline_succeeds";
    struct json_object *project;

    DG_TRY(dg_api_get(&project, session, DG_PATH(session, "/projects/%s", key), err));
    out->default_branch = dg_jsonc_str(project, "default_branch").ptr;
    out->cannot_block = dg_jsonc_at(project, gate) && !dg_jsonc_bool(project, gate);
    return dg_session_adopt(session, dg_jsonc_int(project, "id"),
                            dg_jsonc_str(project, "path_with_namespace"), err);
}

static enum dg_status read_pull(struct dg_pull *out, struct dg_session *session,
                                struct dg_error *err)
{
    struct json_object *request;

    DG_TRY(read_project(out, session, err));
    DG_TRY(dg_api_get(&request, session, request_path(session), err));
    out->open =
        !dg_jsonc_is(request, "state", "closed") && !dg_jsonc_is(request, "state", "merged");
    out->head = dg_jsonc_str(request, "sha").ptr;
    out->base_branch = dg_jsonc_str(request, "target_branch").ptr;
    out->source_branch = dg_jsonc_str(request, "source_branch").ptr;
    out->source_id = dg_jsonc_int(request, "source_project_id");
    if (!out->open)
        return DG_OK;
    return dg_gitlab_find_place(out, session, dg_jsonc_at(request, "head_pipeline"), err);
}

static enum dg_status may_command(bool *out, struct dg_session *session,
                                  const struct dg_comment *comment, struct dg_error *err)
{
    struct json_object *member;

    DG_TRY(dg_api_get(&member, session,
                      DG_PATH(session, "/projects/%" PRId64 "/members/all/%" PRId64,
                              session->target.repository_id, comment->author_id),
                      err));
    *out = dg_jsonc_int(member, "access_level") >= DEVELOPER;
    return DG_OK;
}

static const char *note_path(const struct dg_session *session, int64_t id)
{
    if (id)
        return DG_PATH(session, "%s/notes/%" PRId64, request_path(session), id);
    return DG_PATH(session, "%s/notes", request_path(session));
}

static const struct dg_comment_ops notes = {
    .path = note_path,
    .list_query = "sort=asc&per_page=100",
    .author = "author",
    .login = "username",
    .edit_method = "PUT",
    .reactions = "award_emoji",
    .reaction_field = "name",
};

const struct dg_forge_ops dg_gitlab_ops = {
    .delivery_headers =
        (const char *const[]){"Idempotency-Key", "webhook-id", "X-Gitlab-Event-UUID", NULL},
    .authentic = dg_gitlab_authentic,
    .takes_forms = false,
    .decode = dg_gitlab_decode,
    .pull_page = "/-/merge_requests/",
    .file_page = "/-/blob/",
    .comment_anchor = "#note_",
    .pull_refs = "refs/merge-requests/",
    .git_user = "oauth2",
    .token_header = "PRIVATE-TOKEN: ",
    .headers = (const char *const[]){"Accept: application/json", NULL},
    .sign_in = dg_sign_in_with_token,
    .identify = dg_identify_user,
    .read_pull = read_pull,
    .may_command = may_command,
    .set_check = dg_gitlab_set_status,
    .comments = &notes,
    .comment_limit = 1000000,
};
