#include "source/runaway.h"

bool is_runaway(const struct job *job, const struct policy *policy, struct cluster_facts *facts)
{
	const amount over = job->elapsed - job->time_limit - policy->runaway_after;

	return job->state == STATE_RUNNING && over > 0 &&
	       !policy_ignores(policy, job, FINDING_RUNAWAY) &&
	       (!facts ||
		over > cluster_facts_longest_overrun(facts, job->cluster ? job->cluster : ""));
}

struct job *runaway_copy(const struct job *job, struct arena *arena)
{
	struct job *const copy = job_copy(job);

	copy->runaway_for = job->elapsed;
	copy->elapsed = copy->cpu_seconds = copy->gpu_seconds = copy->memory_seconds = UNKNOWN;
	copy->billing_seconds = UNKNOWN;
	for (size_t i = 0; i < copy->step_count; i++)
		if (JOB_STEP(copy, i)->open)
			job_step_to_change(copy, i, arena)->elapsed = UNKNOWN;
	return copy;
}
