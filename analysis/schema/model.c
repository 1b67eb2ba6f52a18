#include "analysis/schema/model.h"

struct dg_sizes dg_case_sizes(const struct dg_case *facts)
{
    struct dg_sizes sizes = {0, SIZE_MAX};

    DG_EACH (fact, facts) {
        enum dg_op op = fact->term->op;
        size_t count = fact->term->count;

        if (op != DG_OP_MIN_SIZE && op != DG_OP_MAX_SIZE)
            continue;
        if ((op == DG_OP_MIN_SIZE) != fact->negated) {
            if (count + fact->negated > sizes.least)
                sizes.least = count + fact->negated;
        } else if (count < fact->negated) {
            return (struct dg_sizes){1, 0};
        } else if (count - fact->negated < sizes.most) {
            sizes.most = count - fact->negated;
        }
    }
    return sizes;
}

enum dg_answer dg_case_admits(const struct dg_case *facts, const struct dg_node *value)
{
    enum dg_answer all = DG_HOLDS;

    DG_EACH (fact, facts) {
        if (fact->term->op < DG_OP_ENUM || fact->term->op > DG_OP_PATTERN)
            continue;

        enum dg_answer answer = dg_evaluate(facts->work, fact->term, value, NULL);
        if (answer == dg_answer_of(fact->negated))
            return DG_BROKEN;
        if (answer == DG_UNKNOWN)
            all = DG_UNKNOWN;
    }
    return all;
}

const struct dg_term *dg_case_member(bool *sure, const struct dg_case *facts, struct dg_str name)
{
    struct dg_arena *arena = facts->work->arena;
    const struct dg_term *goal = &dg_always;

    dg_work_spend(facts->work, facts->len / 4);
    DG_EACH (fact, facts) {
        const struct dg_term *term = fact->term, *part = NULL;

        if (!fact->negated)
            part = dg_term_member(sure, facts->work, term, name);
        else if (term->op == DG_OP_PROPERTIES && fact->which != DG_WHOLE &&
                 dg_str_eq(term->value->at[fact->which].key, name))
            part = dg_term_not(arena, term->at[fact->which]);
        if (part)
            goal = dg_term_both(arena, goal, part);
    }
    return goal;
}

const struct dg_term *dg_case_element(const struct dg_case *facts, size_t position)
{
    struct dg_arena *arena = facts->work->arena;
    const struct dg_term *goal = &dg_always;

    dg_work_spend(facts->work, facts->len / 4);
    DG_EACH (fact, facts) {
        const struct dg_term *part = dg_term_element(fact->term, position);

        if (part && !fact->negated)
            goal = dg_term_both(arena, goal, part);
        else if (part && fact->which == position)
            goal = dg_term_both(arena, goal, dg_term_not(arena, part));
    }
    return goal;
}
