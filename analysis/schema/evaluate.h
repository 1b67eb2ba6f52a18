/* evaluate.h: does a term hold of a value? The validator proper, in three-valued logic. */
#ifndef DG_SCHEMA_EVALUATE_H
#define DG_SCHEMA_EVALUATE_H

#include "analysis/schema/term.h"

/* The term to blame for an answer other than DG_HOLDS, and the part of the value that it judged. */
struct dg_fault {
    const struct dg_term *term;
    const struct dg_node *value;
};

/* Unknown where it depends on a dangling reference, a hole or more work than is left.
 * fault may be NULL. */
enum dg_answer dg_evaluate(struct dg_work *work, const struct dg_term *term,
                           const struct dg_node *value, struct dg_fault *fault);

static inline enum dg_answer dg_answer_of(bool holds)
{
    return holds ? DG_HOLDS : DG_BROKEN;
}

static inline enum dg_answer dg_answer_not(enum dg_answer answer)
{
    return answer == DG_UNKNOWN ? answer : dg_answer_of(answer == DG_BROKEN);
}

#endif
