#include "bot/review/tasks.h"

#include "bot/review/compare.h"

#include <limits.h>

static void wire_commit(struct dg_wire *wire, struct dg_commit *commit)
{
    dg_wire_hex(wire, commit->hex, sizeof commit->hex);
}

static void fetch_request(struct dg_wire *wire, void *data)
{
    struct dg_fetch *fetch = &((struct dg_fetching *)data)->request;
    const char **texts[] = {&fetch->mirror,        &fetch->url,     &fetch->user,
                            &fetch->token,         &fetch->ca_file, &fetch->proxy,
                            &fetch->pull_ref,      &fetch->head,    &fetch->base_branch,
                            &fetch->default_branch};

    for (size_t i = 0; i < DG_COUNT(texts); i++)
        dg_wire_cstr(wire, texts[i]);
    DG_WIRE(wire, fetch->max_bytes, INT64_MAX);
}

static void fetch_reply(struct dg_wire *wire, void *data)
{
    struct dg_fetching *job = data;

    wire_commit(wire, &job->tips.base);
    wire_commit(wire, &job->tips.default_branch);
}

static enum dg_status fetch(void *data, struct dg_arena *arena, struct dg_error *err)
{
    struct dg_fetching *job = data;

    return dg_git_fetch(&job->tips, arena, &job->request, err);
}

const struct dg_task dg_fetch_task = {
    .command = "internal-fetch",
    .noun = "the fetch",
    .request = fetch_request,
    .reply = fetch_reply,
    .run = fetch,
    .writes_files = true,
};

static void wire_policy(struct dg_wire *wire, struct dg_policy *policy)
{
    DG_WIRE(wire, policy->fail_on, DG_FAIL_ON_NEVER);
    DG_WIRE(wire, policy->compatibility, DG_COMPAT_NONE);
    DG_WIRE(wire, policy->never_acknowledge, true);
    DG_WIRE(wire, policy->accept, DG_ROLE_ADMIN);
    dg_wire_strs(wire, &policy->include);
    dg_wire_strs(wire, &policy->exclude);
    dg_wire_strs(wire, &policy->locked);
    DG_WIRE_VEC(wire, &policy->overrides);
    DG_EACH (override, &policy->overrides) {
        dg_wire_str(wire, &override->kind);
        DG_WIRE(wire, override->severity, DG_BREAKING);
    }
}

static void analyse_request(struct dg_wire *wire, void *data)
{
    struct dg_analysing *job = data;

    dg_wire_cstr(wire, &job->mirror);
    wire_commit(wire, &job->head);
    wire_commit(wire, &job->base);
    wire_commit(wire, &job->policy_from);
    wire_policy(wire, &job->defaults);
}

static void wire_location(struct dg_wire *wire, struct dg_location *where)
{
    dg_wire_str(wire, &where->file);
    DG_WIRE(wire, where->line, INT_MAX);
    DG_WIRE(wire, where->in_base, true);
    dg_wire_str(wire, &where->repository);
}

static void wire_path(struct dg_wire *wire, struct dg_path *path)
{
    DG_WIRE_VEC(wire, path);
    DG_EACH (hop, path) {
        dg_wire_str(wire, &hop->entity);
        dg_wire_str(wire, &hop->name);
        dg_wire_str(wire, &hop->filter);
        wire_location(wire, &hop->where);
        DG_WIRE(wire, hop->state, DG_HOP_UNREACHED);
    }
}

static void wire_finding(struct dg_wire *wire, struct dg_finding *finding)
{
    DG_WIRE(wire, finding->rule, DG_RULE_COUNT - 1);
    dg_wire_str(wire, &finding->domain);
    dg_wire_str(wire, &finding->event);
    DG_WIRE_VEC(wire, &finding->args);
    DG_EACH (arg, &finding->args) {
        dg_wire_str(wire, &arg->name);
        dg_wire_str(wire, &arg->value);
    }
    dg_wire_strs(wire, &finding->usage.reads);
    dg_wire_strs(wire, &finding->usage.unspecified);
    dg_wire_strs(wire, &finding->usage.unaffected);
    DG_WIRE(wire, finding->usage.hidden, INT_MAX);
    wire_location(wire, &finding->where);
    wire_path(wire, &finding->before);
    wire_path(wire, &finding->after);
    dg_wire_str(wire, &finding->witness);
    DG_WIRE(wire, finding->severity, DG_BREAKING);
    DG_WIRE(wire, finding->acknowledged, true);
    DG_WIRE(wire, finding->blocks, true);
    dg_wire_hex(wire, finding->fingerprint.hex, sizeof finding->fingerprint.hex);
}

/* The report's inclusions stay behind: no comment shows them. */
static void analyse_reply(struct dg_wire *wire, void *data)
{
    struct dg_analysing *job = data;

    wire_commit(wire, &job->base);
    DG_WIRE(wire, job->report.incomplete, true);
    DG_WIRE(wire, job->report.conflicted, true);
    DG_WIRE_VEC(wire, &job->report.findings);
    DG_EACH (finding, &job->report.findings)
        wire_finding(wire, finding);
}

static enum dg_status analyse(void *data, struct dg_arena *arena, struct dg_error *err)
{
    struct dg_analysing *job = data;
    struct dg_policy policy = job->defaults;
    const struct dg_source *default_branch;
    struct dg_repo *repo;

    DG_TRY(dg_repo_open(&repo, arena, job->mirror, err));
    DG_TRY(dg_repo_source(&default_branch, repo, &job->policy_from, err));
    DG_TRY(dg_compare_policy(&policy, &job->report, arena, default_branch, err));
    return dg_compare_commits(&job->report, &job->base, arena, repo, &job->head, &policy, err);
}

const struct dg_task dg_analyse_task = {
    .command = "internal-analyse",
    .noun = "the analysis",
    .request = analyse_request,
    .reply = analyse_reply,
    .run = analyse,
    .writes_files = false,
};
