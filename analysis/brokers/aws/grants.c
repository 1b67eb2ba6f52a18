/* The policies that have a name: SAM's templates, and those that AWS manages. */
#include "analysis/brokers/aws/aws.h"

#define CONSUME "sqs:ReceiveMessage sqs:DeleteMessage sqs:GetQueueAttributes"

static const struct {
    const char *name, *actions;
    const char *argument, *service, *path, *suffix; /* For a template. */
} policies[] = {
    {"SQSSendMessagePolicy", "sqs:SendMessage*", "QueueName", "sqs", "", ""},
    {"SQSPollerPolicy", CONSUME, "QueueName", "sqs", "", ""},
    {"SNSPublishMessagePolicy", "sns:Publish", "TopicName", "sns", "", ""},
    {"SNSCrudPolicy", "sns:Publish", "TopicName", "sns", "", "*"},
    {"EventBridgePutEventsPolicy", "events:PutEvents", "EventBusName", "events", "event-bus/", ""},
    {"AWSLambdaSQSQueueExecutionRole", .actions = CONSUME},
    {"AmazonSQSFullAccess", .actions = "sqs:*"},
    {"AmazonSNSFullAccess", .actions = "sns:*"},
    {"AmazonEventBridgeFullAccess", .actions = "events:*"},
    {"CloudWatchEventsFullAccess", .actions = "events:*"},
    {"AdministratorAccess", .actions = "*"},
    {"PowerUserAccess", .actions = "*"},
};

/* Common ones that grant nothing of interest. */
static const char irrelevant[] =
    "AWSLambdaBasicExecutionRole AWSLambdaVPCAccessExecutionRole AWSLambdaExecute "
    "AWSXRayDaemonWriteAccess AWSXrayWriteOnlyAccess CloudWatchLambdaInsightsExecutionRolePolicy "
    "AmazonECSTaskExecutionRolePolicy AmazonDynamoDBFullAccess AmazonS3FullAccess "
    "AmazonS3ReadOnlyAccess AmazonSQSReadOnlyAccess CloudWatchLogsFullAccess";

const struct dg_node *dg_aws_grant(struct dg_arena *arena, const char *actions,
                                   struct dg_str resource, const struct dg_node *principal,
                                   struct dg_str source)
{
    struct dg_str rest = dg_cstr(actions), action;
    struct dg_nodes list = {0};

    while (dg_str_split(&action, &rest, ' '))
        DG_PUSH(arena, &list, dg_build_string(action));

    const struct dg_node *test =
        DG_OBJECT_OF(arena, {"aws:SourceArn", dg_build_text(arena, source)});
    return DG_OBJECT_OF(
        arena,
        {"Statement",
         DG_OBJECT_OF(arena, {"Effect", dg_build_text(arena, DG_S("Allow"))},
                      {"Action", dg_build_array(arena, &list)},
                      {"Resource", dg_build_text(arena, resource)}, {"Principal", principal},
                      {"Condition", source.len ? DG_OBJECT_OF(arena, {"ArnLike", test}) : NULL})});
}

const struct dg_node *dg_aws_named_policy(struct dg_arena *arena, const struct dg_node *entry)
{
    bool is_template = entry->kind == DG_OBJECT && entry->len == 1;
    struct dg_str name = is_template ? entry->at[0].key : dg_cfn_name_in(dg_node_string(entry));

    if (dg_node_get(entry, "Statement") || dg_is_symbol(name))
        return entry;
    for (size_t i = 0; i < DG_COUNT(policies); i++) {
        struct dg_str resource = DG_S("*");

        if (!dg_str_is(name, policies[i].name) || is_template != (policies[i].argument != NULL))
            continue;
        if (is_template)
            resource = dg_str_format(
                arena, "arn:aws:%s:" DG_CFN_REGION ":" DG_CFN_ACCOUNT ":%s%.*s%s",
                policies[i].service, policies[i].path,
                DG_FMT(dg_node_text(entry->at, policies[i].argument)), policies[i].suffix);
        return dg_aws_grant(arena, policies[i].actions, resource, NULL, DG_S(""));
    }
    if (is_template || dg_str_in(name, irrelevant))
        return NULL;
    return dg_build_text(arena,
                         dg_symbol(arena, dg_str_format(arena, "the policy %.*s", DG_FMT(name))));
}
