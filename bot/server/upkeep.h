/* upkeep.h: the thread that does what no webhook asks for: it starts the rounds of each forge,
 * keeps the mirrors within their budget, and deletes old rows. */
#ifndef DG_UPKEEP_H
#define DG_UPKEEP_H

#include "bot/server/workers.h"

struct dg_upkeep;

/* The first rounds are queued before this returns. Freeing the arena stops the thread. */
enum dg_status dg_upkeep_start(struct dg_upkeep **out, struct dg_arena *arena,
                               const struct dg_daemon *daemon, struct dg_workers *workers,
                               struct dg_error *err);

/* As last measured. */
int64_t dg_upkeep_mirror_bytes(const struct dg_upkeep *upkeep);

#endif
