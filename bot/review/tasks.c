#include "bot/review/tasks.h"

#include "bot/mirror/cache.h"
#include "bot/process/messages.h"
#include "bot/review/compare.h"

void dg_wire_governing(struct dg_wire *wire, void *governing)
{
    struct dg_governing *rule = governing;

    dg_wire_cstr(wire, &rule->mirror);
    dg_wire_commit(wire, &rule->commit);
    dg_wire_policy(wire, &rule->policy);
}

void dg_confine_to_mirror(struct dg_sandbox *sandbox, const void *governing)
{
    dg_sandbox_read(sandbox, ((const struct dg_governing *)governing)->mirror);
}

enum dg_status dg_governing_open(struct dg_repo **repo, struct dg_governing *governing,
                                 struct dg_report *report, struct dg_arena *arena,
                                 struct dg_error *err)
{
    const struct dg_source *source;
    struct dg_report unheard = {0};

    DG_TRY(dg_repo_open(repo, arena, governing->mirror, err));
    DG_TRY(dg_repo_source(&source, *repo, &governing->commit, err));
    return dg_compare_policy(&governing->policy, report ? report : &unheard, arena, source, err);
}

static void policy_reply(struct dg_wire *wire, void *data)
{
    dg_wire_policy(wire, &((struct dg_governing *)data)->policy);
}

static enum dg_status read_policy(void *data, struct dg_arena *arena, struct dg_error *err)
{
    struct dg_repo *repo;

    return dg_governing_open(&repo, data, NULL, arena, err);
}

const struct dg_task dg_policy_task = {
    .command = "internal-policy",
    .size = sizeof(struct dg_governing),
    .noun = "the reading of the policy",
    .request = dg_wire_governing,
    .reply = policy_reply,
    .run = read_policy,
    .confine = dg_confine_to_mirror,
};

static void wire_foreign(struct dg_wire *wire, struct dg_foreign *foreign)
{
    DG_WIRE(wire, foreign->has_events, true);
    DG_WIRE(wire, foreign->has_hidden, true);
    DG_WIRE(wire, foreign->is_partial, true);
    dg_wire_str(wire, &foreign->failure);
    dg_wire_str(wire, &foreign->salt);
    DG_WIRE_VEC(wire, &foreign->parts);
    DG_EACH (part, &foreign->parts) {
        dg_wire_str(wire, &part->repository);
        DG_WIRE(wire, part->hidden, true);
        dg_wire_strs(wire, &part->texts);
    }
}

static void analyse_request(struct dg_wire *wire, void *data)
{
    struct dg_analysing *job = data;

    dg_wire_governing(wire, &job->rule);
    dg_wire_commit(wire, &job->head);
    dg_wire_commit(wire, &job->base);
    DG_WIRE(wire, job->has_index, true);
    wire_foreign(wire, &job->foreign);
}

static void analyse_reply(struct dg_wire *wire, void *data)
{
    struct dg_analysing *job = data;

    dg_wire_commit(wire, &job->base);
    dg_wire_report(wire, &job->report);
    DG_WIRE(wire, job->touches, true);
    DG_WIRE(wire, job->foreign.follows_routes, true);
    DG_WIRE_VEC(wire, &job->foreign.wanted);
    DG_EACH (key, &job->foreign.wanted) {
        dg_wire_keyring(wire, key);
        wire->bad |= key->len != DG_KEY_DIGITS;
    }
}

static enum dg_status analyse(void *data, struct dg_arena *arena, struct dg_error *err)
{
    struct dg_analysing *job = data;
    struct dg_judging judging = {
        arena,
        &job->rule.policy,
        {job->has_index ? &job->foreign : NULL, dg_cache_load(arena, job->rule.mirror)},
        .report = &job->report};
    struct dg_repo *repo;

    DG_TRY(dg_governing_open(&repo, &job->rule, &job->report, arena, err));
    DG_TRY(dg_compare_commits(&judging, &job->base, repo, &job->head, err));
    job->touches = judging.touches;
    return DG_OK;
}

const struct dg_task dg_analyse_task = {
    .command = "internal-analyse",
    .size = sizeof(struct dg_analysing),
    .noun = "the analysis",
    .request = analyse_request,
    .reply = analyse_reply,
    .run = analyse,
    .confine = dg_confine_to_mirror,
};
