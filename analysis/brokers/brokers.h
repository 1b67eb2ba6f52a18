/* brokers.h: the brokers that driftgate knows. */
#ifndef DG_BROKERS_H
#define DG_BROKERS_H

#include "analysis/graph/broker.h"

extern const struct dg_broker dg_rabbitmq, dg_aws, dg_kafka, dg_servicebus;

/* Ends with NULL. */
extern const struct dg_broker *const dg_brokers[];

/* Whether a transport with this protocol may mean the entity, or any entity of the broker. */
bool dg_entity_speaks(const struct dg_broker *broker, const struct dg_entity *entity,
                      struct dg_str protocol);
bool dg_broker_speaks(const struct dg_broker *broker, struct dg_str protocol);

#endif
