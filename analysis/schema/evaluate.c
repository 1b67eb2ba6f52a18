#include "analysis/schema/evaluate.h"

#include "analysis/schema/decimal.h"
#include "analysis/schema/resolve.h"

enum { STEPS_WORTH_REMEMBERING = 32 };

/* Whether a child of the value has been evaluated, for DG_OP_UNEVALUATED. */
enum mark { UNSEEN, MAYBE_SEEN, SEEN };

/* The resources entered so far, innermost first, for DG_OP_DYNAMIC. */
struct scope {
    const struct dg_resource *resource;
    const struct scope *outer;
};

struct judge {
    struct dg_work *work;
    const struct scope *scope;
    size_t scope_reads;
    struct dg_fault fault;
};

struct subject {
    const struct dg_node *value;
    unsigned type;
    enum mark *marks; /* One for each child; NULL if nothing will ask. */
};

/* Several answers that must all hold. */
struct conjunction {
    enum dg_answer answer;
    struct dg_fault fault;
};

static enum dg_answer evaluate(struct judge *judge, const struct dg_term *term,
                               struct subject subject);

static enum dg_answer blame(struct judge *judge, const struct dg_term *term,
                            const struct dg_node *value, enum dg_answer answer)
{
    judge->fault = (struct dg_fault){term, value};
    return answer;
}

/* Adds an answer, and says whether more could still change the outcome. */
static bool conjoin(struct conjunction *all, const struct judge *judge, enum dg_answer answer)
{
    if (answer == DG_BROKEN || (answer == DG_UNKNOWN && all->answer == DG_HOLDS))
        *all = (struct conjunction){answer, judge->fault};
    return answer != DG_BROKEN && judge->work->steps >= 0;
}

static enum dg_answer conclude(struct judge *judge, const struct conjunction *all)
{
    judge->fault = all->fault;
    return all->answer;
}

static enum dg_answer evaluate_alone(struct judge *judge, const struct dg_term *term,
                                     const struct dg_node *value)
{
    unsigned type = dg_value_is_hole(value) ? DG_EVERY_TYPE : dg_value_type(value);

    return evaluate(judge, term, (struct subject){value, type, NULL});
}

static void mark(struct subject subject, size_t child, enum mark how)
{
    if (subject.marks && subject.marks[child] < how)
        subject.marks[child] = how;
}

static struct subject with_fresh_marks(struct judge *judge, struct subject subject)
{
    bool affordable = dg_work_spend(judge->work, subject.value->len);

    subject.marks = affordable ? DG_NEW_N(judge->work->arena, enum mark, subject.value->len) : NULL;
    return subject;
}

static void keep_marks(struct subject into, struct subject from, enum mark at_most)
{
    for (size_t i = 0; into.marks && from.marks && i < into.value->len; i++)
        mark(into, i, from.marks[i] < at_most ? from.marks[i] : at_most);
}

/* Evaluates a part that is free to fail, in which case it has evaluated nothing. */
static enum dg_answer try_branch(struct judge *judge, const struct dg_term *part,
                                 struct subject subject, enum mark at_most)
{
    struct subject trial = subject.marks ? with_fresh_marks(judge, subject) : subject;
    enum dg_answer answer = evaluate(judge, part, trial);

    if (answer != DG_BROKEN)
        keep_marks(subject, trial, answer == DG_HOLDS ? at_most : MAYBE_SEEN);
    return answer;
}

static enum dg_answer evaluate_all(struct judge *judge, const struct dg_term *term,
                                   struct subject subject)
{
    bool asks = term->len && term->at[term->len - 1]->op == DG_OP_UNEVALUATED;
    struct subject own = asks ? with_fresh_marks(judge, subject) : subject;
    struct scope scope = {term->resource, judge->scope};
    struct conjunction all = {.answer = DG_HOLDS};

    if (scope.resource && (!scope.outer || scope.outer->resource != scope.resource))
        judge->scope = &scope;
    DG_EACH (part, term)
        if (!conjoin(&all, judge, evaluate(judge, *part, own)))
            break;
    judge->scope = scope.outer;
    if (asks)
        keep_marks(subject, own, SEEN);
    return conclude(judge, &all);
}

/* Whether a branch failed only by being for another type or tag, which explains nothing. */
static bool is_other_variant(struct dg_fault fault, const struct dg_node *value)
{
    return (fault.term->op == DG_OP_NEVER && fault.value == value) ||
           (fault.term->op == DG_OP_ENUM && fault.term->values->len == 1);
}

static enum dg_answer evaluate_union(struct judge *judge, const struct dg_term *term,
                                     struct subject subject)
{
    size_t held = 0, unknown = 0, near_misses = 0;
    size_t least = term->op == DG_OP_ONE ? term->count : 1;
    size_t most = term->op == DG_OP_ONE ? 1 : term->len;
    struct dg_fault doubt = {0}, near_miss = {0};

    DG_EACH (part, term) {
        enum dg_answer answer = try_branch(judge, *part, subject, SEEN);

        if (answer == DG_HOLDS) {
            if (++held > most || (term->op == DG_OP_ANY && !subject.marks))
                break;
        } else if (answer == DG_UNKNOWN) {
            doubt = judge->fault;
            unknown++;
        } else if (!is_other_variant(judge->fault, subject.value)) {
            near_miss = judge->fault;
            near_misses++;
        }
    }
    if (held + unknown < least && near_misses == 1)
        return blame(judge, near_miss.term, near_miss.value, DG_BROKEN);
    if (held > most || held + unknown < least)
        return blame(judge, term, subject.value, DG_BROKEN);
    judge->fault = doubt;
    return held >= least && held + unknown <= most ? DG_HOLDS : DG_UNKNOWN;
}

static enum dg_answer evaluate_not(struct judge *judge, const struct dg_term *term,
                                   struct subject subject)
{
    enum dg_answer answer = dg_answer_not(evaluate_alone(judge, term->at[0], subject.value));

    return answer == DG_BROKEN ? blame(judge, term, subject.value, answer) : answer;
}

static enum dg_answer evaluate_if(struct judge *judge, const struct dg_term *term,
                                  struct subject subject)
{
    enum dg_answer condition = try_branch(judge, term->at[0], subject, SEEN);
    struct dg_fault doubt = judge->fault;

    if (condition != DG_UNKNOWN)
        return evaluate(judge, term->at[condition == DG_HOLDS ? 1 : 2], subject);

    enum dg_answer then = try_branch(judge, term->at[1], subject, MAYBE_SEEN);
    if (then == try_branch(judge, term->at[2], subject, MAYBE_SEEN))
        return then;
    return blame(judge, doubt.term, doubt.value, DG_UNKNOWN);
}

static enum dg_answer evaluate_dynamic(struct judge *judge, const struct dg_term *term,
                                       struct subject subject)
{
    const struct dg_term *target = term->at[0];
    bool from_the_root = false;

    judge->scope_reads++;

    for (const struct scope *scope = judge->scope; scope; scope = scope->outer) {
        const struct dg_document *document = scope->resource->document;

        from_the_root = document->is_first && document->root == scope->resource;
        dg_work_spend(judge->work, term->len);
        DG_EACH (anchor, term)
            if ((*anchor)->resource == scope->resource)
                target = *anchor;
    }
    if (!from_the_root)
        return blame(judge, term, subject.value, DG_UNKNOWN);
    return evaluate(judge, target, subject);
}

static enum dg_answer evaluate_contains(struct judge *judge, const struct dg_term *term,
                                        struct subject subject)
{
    size_t found = 0, unknown = 0;
    struct dg_fault doubt = {0};

    for (size_t i = 0; i < subject.value->len && (found < term->count || subject.marks); i++) {
        enum dg_answer answer = evaluate_alone(judge, term->at[0], &subject.value->at[i]);

        found += answer == DG_HOLDS;
        unknown += answer == DG_UNKNOWN;
        if (answer == DG_UNKNOWN)
            doubt = judge->fault;
        if (answer != DG_BROKEN && term->evaluates)
            mark(subject, i, answer == DG_HOLDS ? SEEN : MAYBE_SEEN);
    }
    if (found + unknown < term->count)
        return blame(judge, term, subject.value, DG_BROKEN);
    judge->fault = doubt;
    return found >= term->count ? DG_HOLDS : DG_UNKNOWN;
}

static enum dg_answer evaluate_child(struct judge *judge, const struct dg_term *term,
                                     struct subject subject, size_t i)
{
    const struct dg_node *child = &subject.value->at[i];
    const struct dg_term *part = NULL;
    bool sure = dg_work_spend(judge->work, 1);

    if (term->op == DG_OP_NAMES) {
        struct dg_node name = dg_value_string(child->key);

        return blame(judge, term, child, evaluate_alone(judge, term->at[0], &name));
    }
    if (term->op == DG_OP_UNEVALUATED)
        part = subject.marks && subject.marks[i] == SEEN ? NULL : term->at[0];
    else if (subject.type == DG_ARRAYS)
        part = dg_term_element(term, i);
    else
        part = dg_term_member(&sure, judge->work, term, child->key);

    enum dg_answer answer = part ? evaluate_alone(judge, part, child) : DG_HOLDS;
    if (term->op == DG_OP_UNEVALUATED && answer == DG_BROKEN)
        sure = subject.marks && subject.marks[i] == UNSEEN;
    if (part || !sure)
        mark(subject, i, part ? SEEN : MAYBE_SEEN);
    return sure ? answer : blame(judge, term, child, DG_UNKNOWN);
}

static enum dg_answer evaluate_children(struct judge *judge, const struct dg_term *term,
                                        struct subject subject)
{
    struct conjunction all = {.answer = DG_HOLDS};

    for (size_t i = 0; i < subject.value->len; i++)
        if (!conjoin(&all, judge, evaluate_child(judge, term, subject, i)))
            break;
    return conclude(judge, &all);
}

static enum dg_answer check_number(const struct dg_term *term, const struct dg_node *value)
{
    struct dg_number number = dg_number_of(value->text), operand = dg_number_of(term->value->text);
    int order = dg_number_cmp(number, operand);
    struct dg_step step;

    if (term->op != DG_OP_MULTIPLE)
        return dg_answer_of(order ? (order > 0) == (term->op == DG_OP_MINIMUM) : !term->exclusive);
    if (dg_step_of(&step, operand))
        return dg_answer_of(dg_step_divides(step, number));
    return order == 0 || number.sign == 0 ? DG_HOLDS : DG_UNKNOWN;
}

static bool is_unique(struct dg_work *work, const struct dg_node *array)
{
    if (array->len < 2 || !dg_work_spend(work, array->len))
        return true;

    const struct dg_value_set *elements = dg_value_set_of(work->arena, array->at, array->len);
    DG_EACH (element, array)
        if (dg_value_set_find(work, elements, element) != element)
            return false;
    return true;
}

static bool has_required(struct dg_work *work, const struct dg_term *term,
                         const struct dg_node *object)
{
    DG_EACH (name, term->value)
        if (!dg_work_spend(work, 1) || !dg_node_find(object, name->text))
            return false;
    return true;
}

/* The terms that have no parts. */
static enum dg_answer check(struct dg_work *work, const struct dg_term *term,
                            const struct dg_node *value)
{
    dg_work_spend(work, value->text.len / 32);
    switch (term->op) {
    case DG_OP_ENUM:
        return dg_answer_of(dg_value_set_find(work, term->values, value));
    case DG_OP_MINIMUM:
    case DG_OP_MAXIMUM:
    case DG_OP_MULTIPLE:
        dg_work_spend(work, term->value->text.len / 32);
        return check_number(term, value);
    case DG_OP_MIN_SIZE:
        return dg_answer_of(dg_value_size(value) >= term->count);
    case DG_OP_MAX_SIZE:
        return dg_answer_of(dg_value_size(value) <= term->count);
    case DG_OP_PATTERN:
        return dg_pattern_find(work, term->pattern, value->text);
    case DG_OP_UNIQUE:
        return dg_answer_of(is_unique(work, value));
    case DG_OP_REQUIRED:
        return dg_answer_of(has_required(work, term, value));
    default:
        return DG_BROKEN;
    }
}

static enum dg_answer evaluate_by_op(struct judge *judge, const struct dg_term *term,
                                     struct subject subject)
{
    switch (term->op) {
    case DG_OP_ALL:
        return evaluate_all(judge, term, subject);
    case DG_OP_ANY:
    case DG_OP_ONE:
        return evaluate_union(judge, term, subject);
    case DG_OP_NOT:
        return evaluate_not(judge, term, subject);
    case DG_OP_IF:
        return evaluate_if(judge, term, subject);
    case DG_OP_DYNAMIC:
        return evaluate_dynamic(judge, term, subject);
    case DG_OP_DANGLING:
        for (size_t i = 0; subject.marks && i < subject.value->len; i++)
            mark(subject, i, MAYBE_SEEN);
        return blame(judge, term, subject.value, DG_UNKNOWN);
    case DG_OP_CONTAINS:
        return evaluate_contains(judge, term, subject);
    case DG_OP_PREFIX:
    case DG_OP_ITEMS:
    case DG_OP_PROPERTIES:
    case DG_OP_MATCHING:
    case DG_OP_OTHERS:
    case DG_OP_NAMES:
    case DG_OP_UNEVALUATED:
        return evaluate_children(judge, term, subject);
    default:
        return blame(judge, term, subject.value, check(judge->work, term, subject.value));
    }
}

struct verdict {
    enum dg_answer answer;
    struct dg_fault fault; /* Its value is NULL for the value that was judged. */
};

/* A definition is often met again with the same value: through several references to it, or in
 * payloads that the solver builds from the same parts. Copies of a node share its content. */
static enum dg_answer evaluate_shared(struct judge *judge, const struct dg_term *term,
                                      struct subject subject)
{
    struct dg_work *work = judge->work;
    const struct dg_node *value = subject.value;
    const uintptr_t key[] = {(uintptr_t)term, (uintptr_t)value->at, (uintptr_t)value->text.ptr,
                             (value->len + value->text.len) << 3 | value->kind};
    struct verdict *verdict =
        dg_map_get(&work->verdicts, (struct dg_str){(const char *)key, sizeof key});
    int64_t steps = work->steps;
    size_t scope_reads = judge->scope_reads;

    if (verdict)
        return blame(judge, verdict->fault.term,
                     verdict->fault.value ? verdict->fault.value : value, verdict->answer);

    enum dg_answer answer = evaluate_all(judge, term, subject);
    if (steps - work->steps >= STEPS_WORTH_REMEMBERING && work->steps >= 0 &&
        judge->scope_reads == scope_reads) {
        verdict = dg_memo_value(dg_memo_entry(&work->verdicts, work->arena, key, sizeof key),
                                work->arena, sizeof *verdict);
        *verdict = (struct verdict){answer, judge->fault};
        if (verdict->fault.value == value)
            verdict->fault.value = NULL;
    }
    return answer;
}

static enum dg_answer evaluate(struct judge *judge, const struct dg_term *term,
                               struct subject subject)
{
    if (!(term->types & subject.type) || (term->op == DG_OP_ALL && term->len == 0))
        return DG_HOLDS;
    if (dg_value_is_hole(subject.value) || !dg_work_enter(judge->work))
        return blame(judge, term, subject.value, DG_UNKNOWN);

    enum dg_answer answer = term->shared && !subject.marks ? evaluate_shared(judge, term, subject)
                                                           : evaluate_by_op(judge, term, subject);
    dg_work_leave(judge->work);
    /* Loops stop short when the work is spent, so what they found cannot be trusted. */
    return dg_work_spend(judge->work, 0) ? answer : blame(judge, term, subject.value, DG_UNKNOWN);
}

enum dg_answer dg_evaluate(struct dg_work *work, const struct dg_term *term,
                           const struct dg_node *value, struct dg_fault *fault)
{
    struct judge judge = {.work = work};
    enum dg_answer answer = evaluate_alone(&judge, term, value);

    if (fault)
        *fault = judge.fault;
    return answer;
}
