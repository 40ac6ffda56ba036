/* What one run shows about the next. */
#ifndef JEFF_ANALYSIS_ADVICE_RUN_EVIDENCE_H
#define JEFF_ANALYSIS_ADVICE_RUN_EVIDENCE_H

#include "analysis/advice/evidence.h"
#include "analysis/advice/request.h"

/* It ran to its end, at one size, and the record of its usage is whole. */
bool shows_whole_need(const struct assessment *assessment);
/* It timed out while at work, so it still shows how many CPUs that work can use. */
bool timed_out_at_work(const struct assessment *assessment);
struct run_evidence run_evidence_of(const struct assessment *assessment,
				    const struct request_shape *shape, const struct request *asked);

#endif
