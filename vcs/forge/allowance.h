/* allowance.h: keeps all threads together within the forge's rate limits. */
#ifndef DG_ALLOWANCE_H
#define DG_ALLOWANCE_H

#include "vcs/forge/ops.h"

/* Call before a request. Fails with DG_EBUSY while a limit is in force; a write waits its turn. */
enum dg_status dg_allowance_take(struct dg_session *session, bool is_write, struct dg_error *err);

/* Call after an answer. Says whether it was a refusal to go this fast, which a 403 can be. */
bool dg_allowance_note(struct dg_session *session, long code, struct dg_str body);

/* Call after a request that got no answer. */
void dg_allowance_note_silence(struct dg_session *session);

#endif
