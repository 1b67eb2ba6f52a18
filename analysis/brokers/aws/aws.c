#include "analysis/brokers/brokers.h"

static const struct dg_entity entities[] = {
    {"sns", "topic", "sns", .addressable = true},
    {"sqs", "queue", "sqs", .stores = true, .addressable = true},
    {"eventbridge", "bus", "eventbridge", .addressable = true},
    {"eventbridge", "rule", "eventbridge-rule", .addressable = false},
    {"lambda", "function", "lambda", .stores = true, .invoked = true},
    {0},
};

const struct dg_broker dg_aws = {.name = "aws", .title = "AWS", .entities = entities};
