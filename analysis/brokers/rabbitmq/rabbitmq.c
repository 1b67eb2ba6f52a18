#include "analysis/brokers/brokers.h"

static const struct dg_entity entities[] = {
    {"rabbitmq", "exchange", "rabbitmq-exchange", .addressable = true},
    {"rabbitmq", "queue", "rabbitmq", .stores = true, .addressable = true},
    {0},
};

const struct dg_broker dg_rabbitmq = {
    .name = "rabbitmq", .title = "RabbitMQ", .entities = entities};
