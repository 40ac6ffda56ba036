/* How far the database is behind the controller, for the jobs that were named. */
#ifndef JEFF_SOURCE_LATE_RECORDS_H
#define JEFF_SOURCE_LATE_RECORDS_H

#include "select/selection.h"
#include "source/facts/cluster_facts.h"
#include "source/live/queue.h"

/* How recent a job's end must be for anything more to be on its way. */
#define JUST_ENDED_SECONDS 90.0
/* Up to 22.05, the controller describes new jobs to the database only every five seconds. No
 * record is waited for longer. */
#define DESCRIPTION_SECONDS 7.0

/* How long the rest of the job's records are worth waiting for: 0 if it has them all. */
double late_records_patience(const struct job *job, uint32_t needs, bool is_own);
/* This task ended so lately that others of its array may not be stored yet. */
bool late_records_may_lack_tasks(const struct job *task);
/* What the controller says of the named jobs, except those that `found` marks, if it is given. */
enum queue_news ask_controller(struct cluster_facts *facts, const struct selection *selection,
			       const bool *found, size_t *ran);

#endif
