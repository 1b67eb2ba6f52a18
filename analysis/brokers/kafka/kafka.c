#include "analysis/brokers/brokers.h"

static const struct dg_entity entities[] = {
    {"kafka", "topic", "kafka", .stores = true, .addressable = true},
    {0},
};

const struct dg_broker dg_kafka = {.name = "kafka", .title = "Kafka", .entities = entities};
