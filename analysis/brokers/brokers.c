#include "analysis/brokers/brokers.h"

const struct dg_broker *const dg_brokers[] = {&dg_rabbitmq, &dg_aws, &dg_kafka, &dg_servicebus,
                                              NULL};

unsigned dg_brokers_owning(struct dg_str path)
{
    unsigned bits = 0;

    for (unsigned i = 0; i < DG_BROKER_COUNT; i++)
        if (dg_brokers[i]->owns && dg_brokers[i]->owns(path))
            bits |= 1U << i;
    return bits;
}

unsigned dg_brokers_mentioned(struct dg_str text)
{
    unsigned bits = 0;

    for (unsigned i = 0; i < DG_BROKER_COUNT; i++)
        for (const char *const *word = dg_brokers[i]->words; word && *word; word++)
            if (dg_str_has(text, *word))
                bits |= 1U << i;
    return bits;
}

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
