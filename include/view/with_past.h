/* Holds back the jobs for a view until their past runs have been read. */
#ifndef JEFF_VIEW_WITH_PAST_H
#define JEFF_VIEW_WITH_PAST_H

#include "view/feed.h"

/* Past this many jobs, none are held and no past runs are read. An array of that size is evidence
 * enough. */
enum { HELD_SUBJECT_LIMIT = 64 };

/*
 * A view in front of `view`, which it takes over. It fills in `past`: from the `chosen` jobs, or
 * with none, from a search of its own.
 */
struct view *with_past_runs(const struct view_context *context, struct view *view,
			    const struct selection *chosen, struct past_runs *past);

#endif
