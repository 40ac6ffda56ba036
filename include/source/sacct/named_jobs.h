/* Jobs named by id come in any order, so they wait for the end. */
#ifndef JEFF_SOURCE_SACCT_NAMED_JOBS_H
#define JEFF_SOURCE_SACCT_NAMED_JOBS_H

#include "base/spool.h"
#include "select/job_order.h"
#include "select/source.h"

/* A zeroed struct is empty. */
struct named_jobs {
	/* Each record is a place, and then its job, packed. */
	struct spool waiting;
	/* The places that job_order_may_lead() picks out of them. */
	struct job_order leaders;
};

void named_jobs_add(struct named_jobs *named, const struct job *job, uint32_t rank,
		    uint32_t cluster);
/* Gives the sink what job_order_sort() would leave, until it wants no more. Call it once. */
bool named_jobs_hand_on(struct named_jobs *named, const struct selection *selection,
			struct sink *sink, struct error *error);
void named_jobs_free(struct named_jobs *named);

#endif
