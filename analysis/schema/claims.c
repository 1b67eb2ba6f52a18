/* A claim is tried twice. At its own place, which is cheap, the solver decides whether it stands.
 * On the whole payload it may still be refuted, by what surrounds it, or else gets its witness. */
#include "analysis/schema/differ.h"
#include "analysis/schema/memo.h"
#include "analysis/schema/witness.h"

enum {
    MAX_WITNESSES = 100, /* Once so many findings stand, the rest are tried at their place only. */
    MAX_WITNESS_BYTES = 16384,
    STEPS_OF_LAST_RESORT = 15000000,
    STEPS_IN_RESERVE = 10000000,
};

struct hearing {
    struct dg_differ *differ;
    struct dg_solver solver; /* A new one, now that the habits are complete. */
    const struct dg_nodes *examples;
    struct dg_map said;
    size_t standing;
    bool explained[2]; /* Some finding accounts for values that only that side allows. */
};

void dg_claim_arg(struct dg_differ *differ, struct dg_claim *claim, const char *name,
                  struct dg_str value)
{
    dg_finding_arg(&claim->finding, differ->arena, name, value);
}

/* To a consumer, a change to the elements of an array or a map is a change to that field. */
static struct dg_str field_of(const struct dg_place *place)
{
    struct dg_str field = place->field;

    while (dg_str_chop(&field, "[]") || dg_str_chop(&field, ".*"))
        continue;
    return dg_str_is(field, "*") ? (struct dg_str){0} : field;
}

struct dg_claim *dg_claim(struct dg_differ *differ, const struct dg_place *place,
                          enum dg_rule_id rule, enum dg_proof proof, enum dg_side side,
                          const struct dg_term *focus)
{
    struct dg_claim *claim = DG_NEW(differ->arena, struct dg_claim);
    struct dg_str field = field_of(place);

    *claim = (struct dg_claim){
        .finding = {.rule = rule, .where = place->where},
        .place = place,
        .proof = proof,
        .side = side,
        .focus = focus,
    };
    if (field.len)
        dg_claim_arg(differ, claim, "field", field);
    dg_claim_arg(differ, claim, "path", place->path.ptr ? place->path : DG_S("(root)"));
    /* That only one side allows a value shows that only the other has some constraint. */
    claim->refuted = proof != DG_EVIDENT && proof != DG_LAST_RESORT && place->muted[!side];
    DG_PUSH(differ->arena, &differ->claims, claim);
    return claim;
}

/* Says whether more steps could tell more. */
static bool try_at_its_place(struct hearing *hearing, struct dg_claim *claim, int64_t steps)
{
    if (claim->refuted || claim->proof == DG_EVIDENT || claim->proof == DG_LAST_RESORT)
        return false;

    const struct dg_term *goal =
        dg_place_goal(hearing->differ->arena, claim->place, claim->side, claim->focus);
    enum dg_outcome outcome = dg_solve(&hearing->solver, goal, steps).outcome;
    claim->refuted = outcome == DG_NO_VALUE;
    claim->undecided = outcome == DG_MAYBE_VALUE && claim->proof == DG_TO_BE_SHOWN;
    return outcome == DG_MAYBE_VALUE;
}

static bool only_adds_optional_fields(const struct dg_differ *differ)
{
    bool adds = false;

    DG_EACH (claim, &differ->claims) {
        enum dg_rule_id rule = (*claim)->finding.rule;

        if (rule == DG_RULE_FIELD_ADDED)
            adds = true;
        else if (!(*claim)->refuted && !(*claim)->of_overlap && (*claim)->proof != DG_LAST_RESORT &&
                 (dg_rules[rule].flags & DG_PAYLOAD))
            return false;
    }
    return adds;
}

/* Every claim gets a glance, and the hard ones share what is left. So a few questions that cannot
 * be answered are called undecided, and neither starve the rest nor fail the whole comparison. */
static enum dg_status try_all_at_their_places(struct hearing *hearing, struct dg_error *err)
{
    struct dg_differ *differ = hearing->differ;
    struct DG_VEC(struct dg_claim *) hard = {0};

    DG_EACH (claim, &differ->claims) {
        if (try_at_its_place(hearing, *claim, DG_STEPS_AT_A_GLANCE))
            DG_PUSH(differ->arena, &hard, *claim);
        DG_TRY(dg_work_check(differ->work, err));
    }

    /* Such fields are not held against a change, so nor is a mere doubt about what they overlap. */
    bool harmless = only_adds_optional_fields(differ);

    hearing->solver.defeats = 0;
    DG_EACH (claim, &hard) {
        if (harmless)
            (*claim)->refuted |= (*claim)->of_overlap;
        else if (differ->work->steps > STEPS_IN_RESERVE)
            try_at_its_place(hearing, *claim, DG_STEPS_PER_QUESTION);
    }
    return DG_OK;
}

static bool is_breaking(const struct dg_claim *claim)
{
    return dg_rules[claim->finding.rule].severity == DG_BREAKING;
}

static void try_on_the_payload(struct hearing *hearing, struct dg_claim *claim)
{
    struct dg_arena *arena = hearing->differ->arena;
    bool last_resort = claim->proof == DG_LAST_RESORT;
    struct dg_solution solution = dg_witness(
        &hearing->solver, dg_payload_goal(arena, claim->place, claim->side, claim->focus),
        is_breaking(claim) ? hearing->examples : NULL,
        last_resort ? STEPS_OF_LAST_RESORT : DG_STEPS_PER_QUESTION);

    claim->refuted = solution.outcome == DG_NO_VALUE && claim->proof != DG_EVIDENT;
    claim->undecided = solution.outcome == DG_MAYBE_VALUE && (claim->undecided || last_resort);
    /* The field rules have accounted for the change, and nothing shows that they missed a part. */
    claim->refuted |= last_resort && claim->undecided && hearing->explained[DG_AFTER];
    if (solution.outcome == DG_VALUE && is_breaking(claim))
        claim->finding.witness = dg_value_text(arena, solution.value);
}

static void call_undecided(struct dg_differ *differ, struct dg_claim *claim)
{
    claim->finding.rule = claim->keyword.len ? DG_RULE_CHANGE_UNDECIDED : DG_RULE_SCHEMA_UNDECIDED;
    claim->finding.args.len = dg_finding_get(&claim->finding, "field").ptr ? 2 : 1;
    if (claim->keyword.len)
        dg_claim_arg(differ, claim, "keyword", claim->keyword);
}

/* One change makes one finding, even if it both rejects and accepts. */
static void absorb_converse(struct dg_claim *claim)
{
    struct dg_claim *converse = claim->converse;

    if (claim->finding.rule == DG_RULE_CONSTRAINT_TIGHTENED && !converse->refuted)
        claim->finding.rule = DG_RULE_CONSTRAINT_CHANGED;
    converse->refuted = true;
}

/* Variants and conditions that share a field each find its change. */
static struct dg_entry *entry_for(struct hearing *hearing, const struct dg_finding *finding)
{
    struct dg_buf key = dg_buf_on(hearing->differ->arena);
    bool requires = dg_str_is(dg_rule_kind(finding->rule), "required_added");

    dg_digest_part(&key, dg_cstr(dg_rules[requires ? DG_RULE_REQUIRED_ADDED : finding->rule].key));
    DG_EACH (arg, &finding->args)
        dg_digest_part(&key, arg->value);
    return dg_map_entry(&hearing->said, key.arena, dg_buf_str(&key));
}

static bool stands(struct hearing *hearing, struct dg_claim *claim)
{
    bool last_resort = claim->proof == DG_LAST_RESORT;

    if (claim->refuted || (last_resort && hearing->explained[claim->side]))
        return false;
    if (last_resort || (claim->focus && hearing->standing < MAX_WITNESSES &&
                        !entry_for(hearing, &claim->finding)->value &&
                        dg_work_spend(hearing->differ->work, claim->place->path.len)))
        try_on_the_payload(hearing, claim);
    if (claim->refuted)
        return false;
    if (claim->undecided)
        call_undecided(hearing->differ, claim);
    if (claim->converse)
        absorb_converse(claim);

    if (!dg_memo_mark(entry_for(hearing, &claim->finding)))
        return false;
    hearing->standing += claim->focus != NULL;
    if (dg_rules[claim->finding.rule].flags & DG_PAYLOAD) {
        hearing->explained[DG_BEFORE] |= is_breaking(claim);
        hearing->explained[DG_AFTER] = true;
    }
    return true;
}

static void publish(struct dg_report *out, struct dg_arena *arena, const struct dg_finding *draft)
{
    struct dg_finding *finding = dg_report_add(out, arena, draft->rule);

    out->incomplete |= draft->rule == DG_RULE_CHANGE_UNDECIDED ||
                       draft->rule == DG_RULE_SCHEMA_UNDECIDED ||
                       draft->rule == DG_RULE_REFERENCE_UNDECIDED;
    finding->where = draft->where;
    if (draft->witness.len && draft->witness.len <= MAX_WITNESS_BYTES)
        finding->witness = dg_str_copy(arena, draft->witness);
    DG_EACH (arg, &draft->args)
        dg_finding_arg(finding, arena, arg->name.ptr, dg_str_copy(arena, arg->value));
}

enum dg_status dg_claims_settle(struct dg_report *out, struct dg_arena *arena,
                                struct dg_differ *differ, const struct dg_nodes *examples,
                                struct dg_error *err)
{
    struct hearing hearing = {
        .differ = differ, .solver = dg_solver_on(differ->work), .examples = examples};

    hearing.solver.reserve = STEPS_IN_RESERVE;
    DG_TRY(try_all_at_their_places(&hearing, err));
    DG_EACH (claim, &differ->claims) {
        if (stands(&hearing, *claim))
            publish(out, arena, &(*claim)->finding);
        /* Once the change is known to break, running out of work costs only witnesses. */
        if (!hearing.explained[DG_BEFORE])
            DG_TRY(dg_work_check(differ->work, err));
        DG_TRY(dg_arena_check(arena, err));
    }
    return DG_OK;
}
