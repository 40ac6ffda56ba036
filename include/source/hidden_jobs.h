/* Whether PrivateData keeps jobs from the caller, so that a total can say that it is of a part. */
#ifndef JEFF_SOURCE_HIDDEN_JOBS_H
#define JEFF_SOURCE_HIDDEN_JOBS_H

#include "source/site.h"

/* After the selection has been read. It goes by the caller's rights alone, and so tells nothing of
 * the jobs themselves. */
bool jobs_may_be_hidden(struct site *site, const struct selection *selection);

#endif
