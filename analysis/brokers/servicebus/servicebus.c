#include "analysis/brokers/brokers.h"

static const struct dg_entity entities[] = {
    {"servicebus", "topic", "servicebus-topic", .addressable = true},
    {"servicebus", "queue", "servicebus", .stores = true, .addressable = true},
    {"servicebus", "subscription", "servicebus", .stores = true},
    {"servicebus", "deadletterqueue", "servicebus", .stores = true},
    {0},
};

const struct dg_broker dg_servicebus = {
    .name = "servicebus", .title = "Azure Service Bus", .entities = entities};
