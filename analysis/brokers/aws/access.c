/* Who may hand a message to whom: a service to its target, and a role to a queue, topic or bus. */
#include "analysis/brokers/aws/aws.h"

static const char *const sending[] = {[DG_AWS_TOPIC] = "sns:Publish",
                                      [DG_AWS_QUEUE] = "sqs:SendMessage",
                                      [DG_AWS_BUS] = "events:PutEvents",
                                      [DG_AWS_FUNCTION] = "lambda:InvokeFunction"};

static struct dg_passage passage(enum dg_clearance access, struct dg_location where,
                                 struct dg_str why)
{
    return (struct dg_passage){access, {why, where}};
}

static struct dg_passage worse(struct dg_passage a, struct dg_passage b)
{
    static const int rank[] = {
        [DG_OPEN] = 0, [DG_UNDECIDED] = 1, [DG_UNGRANTED] = 2, [DG_DENIED] = 3};

    return rank[b.access] > rank[a.access] ? b : a;
}

/* The default bus is never declared, and so has no spelling of its own. */
static struct dg_strs arns_of(struct dg_arena *arena, const struct dg_resource *resource)
{
    struct dg_strs arns = {0};

    DG_EACH (arn, dg_node_elements(dg_node_get(resource->facts, "arns")))
        DG_PUSH(arena, &arns, dg_node_string(arn));
    if (resource->presence == DG_BUILT_IN)
        DG_PUSH(arena, &arns,
                DG_S("arn:aws:events:" DG_CFN_REGION ":" DG_CFN_ACCOUNT ":event-bus/default"));
    return arns;
}

static struct dg_iam_answer ask_all(struct dg_arena *arena, const struct dg_aws_thing *holder,
                                    const struct dg_iam_request *request)
{
    struct dg_iam_answer answer = {0};

    DG_EACH (policy, &holder->policies)
        dg_iam_ask(&answer, arena, policy->document, request);
    return answer;
}

static struct dg_passage by_role(struct dg_aws_stack *stack, const struct dg_aws_thing *role,
                                 const struct dg_aws_thing *target, const char *action)
{
    struct dg_iam_request request = {.action = action, .resources = target->arns};

    if (!role->declared)
        return passage(DG_UNDECIDED, target->resource->where,
                       DG_S("its role is declared elsewhere"));
    request.identity = role->arns.at[0];

    struct dg_iam_answer answer = ask_all(stack->arena, role, &request);
    DG_EACH (policy, &target->policies)
        dg_iam_ask(&answer, stack->arena, policy->document, &request);

    struct dg_verdict verdict = dg_iam_verdict(&answer);
    if (verdict.truth != DG_NO)
        return passage(verdict.truth == DG_YES ? DG_OPEN : DG_UNDECIDED, role->declared->where,
                       verdict.why);
    return passage(answer.denied.truth == DG_YES ? DG_DENIED : DG_UNGRANTED, role->declared->where,
                   dg_str_format(stack->arena, "the role %.*s is not allowed %s",
                                 DG_FMT(role->declared->id), action));
}

static struct dg_passage by_one_policy(struct dg_aws_stack *stack,
                                       const struct dg_aws_thing *target,
                                       const struct dg_aws_policy *policy,
                                       const struct dg_iam_request *request)
{
    struct dg_iam_answer answer = {0};
    struct dg_location where = policy->where;

    dg_iam_ask(&answer, stack->arena, policy->document, request);

    struct dg_verdict verdict = dg_iam_verdict(&answer);
    if (answer.denied.truth == DG_YES) {
        where.line = answer.deny_line ? answer.deny_line : where.line;
        return passage(DG_DENIED, where, DG_S("its policy denies that"));
    }
    if (verdict.truth == DG_NO)
        return passage(DG_DENIED, where, DG_S("its policy does not allow this source"));
    if (verdict.truth == DG_YES && target->kind == DG_AWS_TOPIC && !answer.unconditional &&
        !policy->is_generated)
        verdict = dg_maybe(DG_S("AWS's guides disagree on whether a topic's policy may set a "
                                "condition for a rule"));
    return passage(verdict.truth == DG_YES ? DG_OPEN : DG_UNDECIDED, where, verdict.why);
}

/* A queue or topic has one policy, so of several any one may be the last to be set. */
static struct dg_passage by_own_policy(struct dg_aws_stack *stack,
                                       const struct dg_aws_thing *target,
                                       const struct dg_iam_request *request)
{
    struct dg_passage first = by_one_policy(stack, target, target->policies.at, request);

    DG_EACH (policy, &target->policies)
        if (by_one_policy(stack, target, policy, request).access != first.access)
            return passage(DG_UNDECIDED, policy->where,
                           DG_S("its policies overwrite each other, and they disagree"));
    return first;
}

/* The permissions of a function or a bus add up. */
static struct dg_passage by_permissions(struct dg_aws_stack *stack,
                                        const struct dg_aws_thing *target,
                                        const struct dg_iam_request *request)
{
    struct dg_iam_answer answer = ask_all(stack->arena, target, request);
    struct dg_verdict verdict = dg_iam_verdict(&answer);

    if (verdict.truth != DG_NO)
        return passage(verdict.truth == DG_YES ? DG_OPEN : DG_UNDECIDED, target->resource->where,
                       verdict.why);
    return passage(DG_UNGRANTED, target->resource->where,
                   dg_cstr(target->kind == DG_AWS_BUS
                               ? "the target has no role"
                               : "no permission lets this source invoke it"));
}

static struct dg_passage by_resource(struct dg_aws_stack *stack, const struct dg_aws_thing *target,
                                     const struct dg_iam_request *request)
{
    struct dg_location where = target->resource->where;

    if (!target->policies.len && target->resource->presence == DG_ELSEWHERE)
        return passage(DG_UNDECIDED, where, DG_S("its policy is declared elsewhere"));
    if (target->kind == DG_AWS_FUNCTION || target->kind == DG_AWS_BUS)
        return by_permissions(stack, target, request);
    if (!target->policies.len)
        return passage(DG_UNGRANTED, where, DG_S("it has no policy"));
    return by_own_policy(stack, target, request);
}

static struct dg_passage by_key(struct dg_aws_stack *stack, const struct dg_aws_thing *target,
                                struct dg_iam_request request)
{
    const struct dg_node *id =
        target->declared ? dg_cfn_property(target->declared, "KmsMasterKeyId").node : NULL;
    const struct dg_aws_thing *key = dg_aws_resolve(stack, target->declared, DG_AWS_KEY, id);

    if (!key)
        return (struct dg_passage){0};

    struct dg_location where = dg_aws_place(target->declared, id);
    if (dg_str_starts(key->name, "alias/aws/"))
        return passage(
            DG_DENIED, where,
            DG_S("it is encrypted with the key that AWS manages, which no service may use"));
    if (key->declared && dg_str_is(key->declared->type, "AWS::KMS::Alias"))
        key = dg_aws_resolve(stack, key->declared, DG_AWS_KEY,
                             dg_cfn_property(key->declared, "TargetKeyId").node);
    if (!key || !key->declared)
        return passage(DG_UNDECIDED, where, DG_S("the policy of its key is not in view"));

    static const char *const actions[] = {"kms:GenerateDataKey", "kms:Decrypt"};
    struct dg_verdict verdict = dg_sure(true);
    request.resources = key->arns;
    for (size_t i = 0; i < DG_COUNT(actions); i++) {
        request.action = actions[i];

        struct dg_iam_answer answer = ask_all(stack->arena, key, &request);
        verdict = dg_both(verdict, dg_iam_verdict(&answer));
    }
    if (verdict.truth == DG_NO)
        return passage(DG_UNGRANTED, where,
                       DG_S("the policy of its key does not admit the service"));
    return passage(verdict.truth == DG_YES ? DG_OPEN : DG_UNDECIDED, where, verdict.why);
}

struct dg_passage dg_aws_passage(struct dg_aws_stack *stack, const struct dg_aws_thing *source,
                                 const struct dg_aws_thing *target, const struct dg_aws_thing *role)
{
    if (target->kind >= DG_COUNT(sending) || !sending[target->kind])
        return (struct dg_passage){0};

    struct dg_iam_request request = {
        .action = sending[target->kind],
        .resources = target->arns,
        .service = source->kind == DG_AWS_TOPIC ? "sns.amazonaws.com" : "events.amazonaws.com",
        .sources = source->arns,
    };
    struct dg_passage own = by_resource(stack, target, &request);

    if (role && own.access != DG_OPEN) {
        struct dg_passage assumed = by_role(stack, role, target, request.action);

        return assumed.access == DG_UNGRANTED && own.access == DG_UNDECIDED ? own : assumed;
    }
    return role ? own : worse(own, by_key(stack, target, request));
}

/* AWS refuses a mapping whose role cannot poll, so one whose role is out of view can. */
struct dg_passage dg_aws_polling(struct dg_aws_stack *stack, const struct dg_aws_thing *queue,
                                 const struct dg_aws_thing *function)
{
    static const char *const actions[] = {"sqs:ReceiveMessage", "sqs:DeleteMessage",
                                          "sqs:GetQueueAttributes"};

    for (size_t i = 0; i < DG_COUNT(actions) && function->role; i++) {
        struct dg_passage each = by_role(stack, function->role, queue, actions[i]);

        if (each.access == DG_DENIED || each.access == DG_UNGRANTED)
            return each;
    }
    return (struct dg_passage){0};
}

struct dg_permit dg_aws_permits(struct dg_arena *arena, struct dg_graph *graph,
                                const struct dg_use *use)
{
    const struct dg_identities *entries = dg_graph_identities(graph, dg_cfn_name_in(use->identity));
    enum dg_aws_kind kind = (enum dg_aws_kind)(use->resource->entity - dg_aws_entities);
    struct dg_iam_answer answer = {0};

    if (!entries->len || kind > DG_AWS_BUS)
        return (struct dg_permit){
            .verdict = dg_maybe(DG_S("no role or user of that name is declared here")),
            .where = use->resource->where};

    struct dg_permit permit = {.where = entries->at[0]->where};
    struct dg_iam_request request = {
        .action = use->action == DG_PUBLISH ? sending[kind] : "sqs:ReceiveMessage",
        .resources = arns_of(arena, use->resource),
        .identity = dg_node_text(entries->at[0]->rights, "arn"),
    };
    DG_EACH (entry, entries) {
        enum dg_truth denied = answer.denied.truth;

        dg_iam_ask(&answer, arena, dg_node_get((*entry)->rights, "policy"), &request);
        if (answer.denied.truth > denied)
            permit.where = (*entry)->where;
    }
    DG_EACH (policy, dg_node_elements(dg_node_get(use->resource->facts, "policies")))
        dg_iam_ask(&answer, arena, policy, &request);
    permit.verdict = dg_iam_verdict(&answer);
    permit.conclusive = answer.denied.truth == DG_YES;
    if (permit.verdict.truth == DG_NO)
        permit.verdict.why = dg_str_format(
            arena, "%s %s", permit.conclusive ? "a policy denies" : "no policy here allows",
            request.action);
    return permit;
}
