#include "analysis/brokers/brokers.h"

const struct dg_broker *const dg_brokers[] = {&dg_rabbitmq, &dg_aws, &dg_kafka, &dg_servicebus,
                                              NULL};

bool dg_entity_speaks(const struct dg_broker *broker, const struct dg_entity *entity,
                      struct dg_str protocol)
{
    return dg_str_is(protocol, entity->system) ||
           (broker->speaks_amqp && dg_str_is(protocol, "amqp"));
}

bool dg_broker_speaks(const struct dg_broker *broker, struct dg_str protocol)
{
    for (const struct dg_entity *entity = broker->entities; entity->system; entity++)
        if (dg_entity_speaks(broker, entity, protocol))
            return true;
    return false;
}
