/* verify.h: tries a repository's routes on a live RabbitMQ, which loses its messages to that.
 *
 * What the broker does wrong is a trial that fails. A function fails only if the broker stops
 * answering, or refuses the login.
 */
#ifndef DG_VERIFY_H
#define DG_VERIFY_H

#include "analysis/delivery/route.h"
#include "bot/verify/management.h"
#include "render/verification.h"

#include <stdio.h>

/* Set the first seven. */
struct dg_verifier {
    struct dg_arena *arena;
    const struct dg_management *broker;
    const struct dg_catalog *catalog;
    struct dg_graph *graph; /* One of the catalog's. */
    int64_t deadline_ms, window_ms;
    FILE *progress;

    struct dg_verification run;
    struct dg_routes routes; /* Those of that graph. */
    struct dg_str run_id;
    size_t letters;
};

/* Loads the graph's topology and policies. Fails with DG_EINVAL unless its vhosts are empty. */
enum dg_status dg_verify_import(struct dg_verifier *verifier, struct dg_error *err);

enum dg_status dg_verify(struct dg_verifier *verifier, struct dg_error *err);

/* The rest is private to this folder. */

/* verify.c */

void dg_verifier_add(struct dg_verifier *verifier, struct dg_trial trial);
struct dg_trial dg_trial_on(enum dg_test test, const struct dg_route *route,
                            const struct dg_fate *fate);
DG_PRINTF(4, 5)
void dg_trial_grade(struct dg_trial *trial, struct dg_arena *arena, enum dg_grade grade,
                    const char *format, ...);

/* Says what is being waited for. */
void dg_verifier_tell(const struct dg_verifier *verifier, const struct dg_trial *trial);

/* The example, as its producer would publish it, under an id that no other letter has. */
struct dg_letter dg_letter_for(struct dg_verifier *verifier, const struct dg_fate *fate);
enum dg_status dg_letter_post(const struct dg_verifier *verifier, const struct dg_route *route,
                              const struct dg_letter *letter, struct dg_error *err);
const struct dg_node *dg_letter_header(const struct dg_letter *letter, const char *name);

/* Pauses, and says whether there is still time for another look. */
bool dg_keep_looking(int64_t since, int64_t patience_ms);

/* Why the management API cannot show what is in the queue; or NULL. */
const char *dg_why_unreadable(const struct dg_resource *queue);

/* definitions.c */
enum dg_status dg_verify_definitions(struct dg_verifier *verifier, struct dg_error *err);

/* arrival.c: gives, for each route, an example that was seen to arrive; or NULL. */
enum dg_status dg_verify_arrivals(const struct dg_fate ***proven, struct dg_verifier *verifier,
                                  struct dg_error *err);

/* One test of a route that is known to work. Both queues have just been emptied. */
struct dg_drill {
    struct dg_verifier *verifier;
    const struct dg_route *route;
    const struct dg_fate *fate;
    const struct dg_resource *dead_letters; /* Where that example's failures should go; or NULL. */
    struct dg_trial trial;
};

#define DG_GRADE(drill, ...) dg_trial_grade(&(drill)->trial, (drill)->verifier->arena, __VA_ARGS__)

/* A refusal fails the trial. */
typedef enum dg_status dg_drill_step(struct dg_drill *drill, struct dg_error *err);

/* failure.c */
enum dg_status dg_verify_failures(struct dg_verifier *verifier, const struct dg_route *route,
                                  const struct dg_fate *fate, struct dg_error *err);

/* Publishes a fresh letter. */
enum dg_status dg_drill_send(struct dg_letter *out, struct dg_drill *drill, struct dg_error *err);

/* Settles whatever comes, until the letter does. Fails with DG_ENOTFOUND at the deadline. */
enum dg_status dg_drill_await(struct dg_letter *out, const struct dg_drill *drill,
                              const struct dg_resource *queue, struct dg_str id,
                              enum dg_settling how, struct dg_error *err);

/* Grades the trial as not tested, and says so, unless dead letters can be looked for. */
bool dg_drill_lacks_dead_letters(struct dg_drill *drill);

/* redrive.c */
dg_drill_step dg_drill_redrive;

#endif
