/* brokers.h: the brokers that driftgate knows. */
#ifndef DG_BROKERS_H
#define DG_BROKERS_H

#include "analysis/graph/broker.h"

extern const struct dg_broker dg_rabbitmq, dg_aws, dg_kafka, dg_servicebus;

enum { DG_BROKER_COUNT = 4 };

/* Ends with NULL. */
extern const struct dg_broker *const dg_brokers[DG_BROKER_COUNT + 1];

/* A bit for each broker, by its place in that list, that owns the path; or whose words the text
 * has. */
unsigned dg_brokers_owning(struct dg_str path);
unsigned dg_brokers_mentioned(struct dg_str text);

/* Whether a transport with this protocol may mean the entity, or any entity of the broker. */
bool dg_entity_speaks(const struct dg_broker *broker, const struct dg_entity *entity,
                      struct dg_str protocol);
bool dg_broker_speaks(const struct dg_broker *broker, struct dg_str protocol);

#endif
