#include "source/runaway.h"

#include "slurm/units.h"

/* A site may let jobs run over. The largest of its values, in any partition, is safe. */
static amount time_allowed_over(struct cluster_facts *facts, const char *cluster)
{
	const struct words *const config =
		facts ? cluster_facts_config(facts, cluster ? cluster : "", false) : NULL;
	amount most = 0;

	for (size_t i = 0; config && i < config->count; i++) {
		const struct shown value = shown_for(config->items[i], "OverTimeLimit");
		amount allowed;

		if (span_parse_limit(value.text, &allowed))
			most = larger(most, allowed);
	}
	return most;
}

bool is_runaway(const struct job *job, const struct policy *policy, struct cluster_facts *facts)
{
	const amount over = job->elapsed - job->time_limit - policy->runaway_after;

	return job->state == STATE_RUNNING && over > 0 &&
	       !policy_ignores(policy, job, FINDING_RUNAWAY) &&
	       over > time_allowed_over(facts, job->cluster);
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
