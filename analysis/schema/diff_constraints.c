/* The field rules for a shape's other keywords. Where the same array, map or condition is on both
 * sides, the walk goes on inside it; the rest is compared kind by kind. */
#include "analysis/schema/differ.h"

/* A kind of keyword, and how much of a change to it can be taken on trust. */
static const struct facet {
    enum dg_op op;
    enum {
        BOUND,    /* Which way it moves is plain. */
        READABLE, /* Its values can be quoted, but only the solver can compare them. */
        LOGIC,    /* It can only be named. */
    } kind;
} facets[] = {
    {DG_OP_MINIMUM, BOUND},    {DG_OP_MAXIMUM, BOUND},     {DG_OP_MIN_SIZE, BOUND},
    {DG_OP_MAX_SIZE, BOUND},   {DG_OP_UNIQUE, BOUND},      {DG_OP_MULTIPLE, READABLE},
    {DG_OP_PATTERN, READABLE}, {DG_OP_OTHERS, READABLE},   {DG_OP_MATCHING, READABLE},
    {DG_OP_CONTAINS, LOGIC},   {DG_OP_NAMES, LOGIC},       {DG_OP_NOT, LOGIC},
    {DG_OP_IF, LOGIC},         {DG_OP_ANY, LOGIC},         {DG_OP_ONE, LOGIC},
    {DG_OP_DYNAMIC, LOGIC},    {DG_OP_UNEVALUATED, LOGIC}, {DG_OP_ALL, LOGIC},
};

static bool allows_everything(const struct dg_term *term)
{
    return term->op == DG_OP_ALL && term->len == 0;
}

static bool is_map(const struct dg_term *term)
{
    return term->op == DG_OP_OTHERS || term->op == DG_OP_MATCHING;
}

static struct dg_terms terms_of(struct dg_arena *arena, const struct dg_pair *pair,
                                enum dg_side side, enum dg_op op)
{
    struct dg_terms terms = {0};

    DG_EACH (term, &pair->shape[side]->terms)
        if ((*term)->op == op && ((*term)->types & pair->types) &&
            !(op == DG_OP_OTHERS && allows_everything((*term)->at[0])))
            DG_PUSH(arena, &terms, *term);
    return terms;
}

static uint64_t hash_patterns(const struct dg_term *map)
{
    uint64_t sum = 0;

    if (map->op == DG_OP_MATCHING)
        return dg_hash_text(map->pattern->source);
    DG_EACH (cover, map->covers)
        sum += (*cover)->op == DG_OP_MATCHING ? hash_patterns(*cover) : 0;
    return sum;
}

static bool has_entries(struct dg_work *work, const struct dg_term *map)
{
    return !allows_everything(map->at[0]) && dg_shapes_of(work, map->at[0]).len;
}

/* Named members have rules of their own, whichever side names them. */
static const struct dg_term *without_named(struct dg_arena *arena, const struct dg_pair *pair,
                                           const struct dg_term *term)
{
    if (term->op != DG_OP_OTHERS)
        return term;

    struct dg_terms *covers = DG_NEW(arena, struct dg_terms);
    struct dg_term model = *term;

    dg_terms_add(covers, arena, term->covers);
    DG_EACH_SIDE(side)
    {
        struct dg_terms named = terms_of(arena, pair, side, DG_OP_PROPERTIES);

        dg_terms_add(covers, arena, &named);
    }
    model.covers = covers;
    return dg_term_make(arena, model, term->at, term->len);
}

static bool enter_map(struct dg_differ *differ, const struct dg_pair *pair,
                      const struct dg_term *const maps[2])
{
    const struct dg_term *entries[2];

    if (hash_patterns(maps[DG_BEFORE]) != hash_patterns(maps[DG_AFTER]))
        return false;
    if (dg_same(&differ->twins, maps[DG_BEFORE]->at[0], maps[DG_AFTER]->at[0]))
        return true;
    DG_EACH_SIDE(side)
    {
        if (!has_entries(differ->work, maps[side]))
            return false;
        entries[side] = without_named(differ->arena, pair, maps[side]);
    }
    dg_place_queue(differ, dg_place_entries(differ, pair, entries));
    return true;
}

/* The shape's plain keywords, with one branch of a condition that is taken. */
static const struct dg_term *under_condition(struct dg_arena *arena, const struct dg_pair *pair,
                                             enum dg_side side, const struct dg_term *term,
                                             size_t branch)
{
    struct dg_terms parts = {0};

    DG_PUSH(arena, &parts, dg_term_type(arena, pair->types));
    DG_PUSH(arena, &parts, term->at[branch]);
    DG_EACH (plain, &pair->shape[side]->terms)
        if (!dg_term_is_logical(*plain) && (*plain)->op != DG_OP_UNEVALUATED)
            DG_PUSH(arena, &parts, *plain);
    DG_PUSH(arena, &parts, branch == 1 ? term->at[0] : dg_term_not(arena, term->at[0]));
    return dg_term_all(arena, &parts);
}

static bool enter_condition(struct dg_differ *differ, const struct dg_pair *pair,
                            const struct dg_term *const ifs[2])
{
    if (!dg_same(&differ->solver.twins, ifs[DG_BEFORE]->at[0], ifs[DG_AFTER]->at[0]))
        return false;
    for (size_t branch = 1; branch <= 2; branch++) {
        const struct dg_term *terms[2];

        if (dg_same(&differ->twins, ifs[DG_BEFORE]->at[branch], ifs[DG_AFTER]->at[branch]))
            continue;
        DG_EACH_SIDE(side)
        terms[side] = under_condition(differ->arena, pair, side, ifs[side], branch);

        struct dg_place *place = dg_place_conditional(differ, pair, terms);
        dg_place_locate(place, ifs[DG_AFTER]->at[branch]);
        dg_place_queue(differ, place);
    }
    return true;
}

typedef bool matcher(struct dg_differ *, const struct dg_pair *, const struct dg_term *const[2]);

static bool are_same(struct dg_differ *differ, const struct dg_pair *pair,
                     const struct dg_term *const terms[2])
{
    /* The notes inside a map or a branch are compared by walking into it. */
    bool walked = is_map(terms[DG_BEFORE]) || terms[DG_BEFORE]->op == DG_OP_IF;

    (void)pair;
    return dg_same(walked ? &differ->twins : &differ->solver.twins, terms[DG_BEFORE],
                   terms[DG_AFTER]);
}

/* Takes out of both lists the terms that match one another. */
static void cancel(struct dg_differ *differ, const struct dg_pair *pair, struct dg_terms terms[2],
                   matcher *matches)
{
    struct dg_terms *before = &terms[DG_BEFORE], *after = &terms[DG_AFTER];
    size_t kept = 0;

    DG_EACH (term, before) {
        size_t i = 0;

        while (i < after->len && dg_work_spend(differ->work, 1) &&
               !matches(differ, pair, (const struct dg_term *[]){*term, after->at[i]}))
            i++;
        if (i < after->len)
            after->at[i] = after->at[--after->len];
        else
            before->at[kept++] = *term;
    }
    before->len = kept;
}

static enum dg_rule_id rule_for(const struct facet *facet, enum dg_side side, bool edited)
{
    if (facet->kind == LOGIC)
        return side == DG_BEFORE ? DG_RULE_LOGIC_REJECTS : DG_RULE_LOGIC_ACCEPTS;
    if (side == DG_BEFORE)
        return edited ? DG_RULE_CONSTRAINT_TIGHTENED : DG_RULE_CONSTRAINT_ADDED;
    return edited ? DG_RULE_CONSTRAINT_LOOSENED : DG_RULE_CONSTRAINT_DROPPED;
}

static void describe(struct dg_differ *differ, struct dg_claim *claim, const struct facet *facet,
                     const struct dg_terms terms[2])
{
    const char *keyword = terms[!claim->side].at[0]->keyword;

    claim->keyword = dg_cstr(keyword ? keyword : "allOf");
    if (facet->kind == LOGIC) {
        dg_claim_arg(differ, claim, "keyword", claim->keyword);
        return;
    }
    DG_EACH_SIDE(side)
    DG_EACH (term, &terms[side])
        dg_claim_arg(differ, claim, side == DG_BEFORE ? "before" : "after",
                     dg_term_text(differ->arena, *term));
}

/* That one side allows a value which the other's changed terms reject. */
static struct dg_claim *claim_facet(struct dg_differ *differ, const struct dg_pair *pair,
                                    const struct facet *facet, const struct dg_terms terms[2],
                                    enum dg_side side)
{
    struct dg_arena *arena = differ->arena;
    bool edited = terms[side].len > 0;
    bool trusted = facet->kind == BOUND || (facet->kind == READABLE && !edited);
    struct dg_terms others = {0};

    if (terms[!side].len == 0)
        return NULL;
    DG_EACH (term, &terms[!side])
        DG_PUSH(arena, &others, without_named(arena, pair, *term));

    struct dg_claim *claim = dg_claim(
        differ, pair->place, rule_for(facet, side, edited), trusted ? DG_PRESUMED : DG_TO_BE_SHOWN,
        side, dg_term_but_not(arena, pair->term[side], dg_term_all(arena, &others)));
    describe(differ, claim, facet, terms);
    return claim;
}

static void compare_facet(struct dg_differ *differ, const struct dg_pair *pair,
                          const struct facet *facet)
{
    struct dg_terms terms[2];

    DG_EACH_SIDE(side)
    terms[side] = terms_of(differ->arena, pair, side, facet->op);
    cancel(differ, pair, terms, are_same);
    if (facet->op == DG_OP_IF)
        cancel(differ, pair, terms, enter_condition);
    if (facet->op == DG_OP_OTHERS || facet->op == DG_OP_MATCHING)
        cancel(differ, pair, terms, enter_map);
    if (terms[DG_AFTER].len)
        dg_place_locate(pair->place, terms[DG_AFTER].at[0]);

    struct dg_claim *narrower = claim_facet(differ, pair, facet, terms, DG_BEFORE);
    struct dg_claim *wider = claim_facet(differ, pair, facet, terms, DG_AFTER);
    if (narrower)
        narrower->converse = wider;
}

static void enter_elements(struct dg_differ *differ, const struct dg_pair *pair)
{
    size_t tuple = 0;

    DG_EACH_SIDE(side)
    DG_EACH (term, &pair->shape[side]->terms)
        if ((*term)->op == DG_OP_PREFIX && (*term)->len > tuple)
            tuple = (*term)->len;
    for (size_t i = 0; i <= tuple && dg_work_spend(differ->work, 1); i++)
        dg_place_queue(differ, dg_place_element(differ, pair, i, i == tuple));
}

void dg_diff_constraints(struct dg_differ *differ, const struct dg_pair *pair)
{
    if (pair->types == DG_ARRAYS)
        enter_elements(differ, pair);
    for (size_t i = 0; i < DG_COUNT(facets); i++)
        compare_facet(differ, pair, &facets[i]);
}
