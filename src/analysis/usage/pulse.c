#include "analysis/usage/pulse.h"

#include "analysis/usage/steps.h"
#include "analysis/usage/usage.h"

/* The extern step of a job that does no work in it holds less than this on a node. */
#define EMPTY_EXTERN (20 * MIB)

/* The node of its largest task, with a fair share of the other tasks. */
static amount on_fullest_node(const struct job *job, const struct step *step)
{
	const amount tasks = step_tasks(job, step);
	const amount nodes = or_else(step->allocated.nodes, job_nodes(job));
	const amount largest = smaller(step->memory.most, step->present_memory);

	if (unknown_or_at_most(nodes, 1) || unknown_or_at_most(tasks, 1))
		return step->present_memory;
	return largest +
	       (step->present_memory - largest) / (tasks - 1) * not_negative(tasks / nodes - 1);
}

/* Steps that run together may be on different nodes, so only the largest is added to the script. */
static amount fullest_node(const struct job *job)
{
	amount script = 0;
	amount largest = 0;
	amount all = UNKNOWN;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		all = sum_known(all, step->present_memory);
		if (step_spans_job(step))
			script += or_else(on_fullest_node(job, step), 0);
		else
			largest = larger(largest, on_fullest_node(job, step));
	}
	return known(all) ? larger(script + largest, all / job_nodes(job)) : UNKNOWN;
}

static void add_samples(const struct job *job, struct pulse *pulse)
{
	pulse->busy = pulse->counted_cpu_seconds = job->sample_count ? 0 : UNKNOWN;
	for (size_t node = 0; node < job->sample_count; node++) {
		pulse->busy += job->samples[node].busy;
		pulse->counted_cpu_seconds += job->samples[node].cpu_seconds;
		for (size_t i = 0; i < job->samples[node].gpu_count; i++)
			pulse->gpu_use = larger(pulse->gpu_use, job->samples[node].gpus[i].use);
	}
}

/* Logins count in the extern step, jeff's own among them, so its counters are left out. */
static void add_steps(const struct job *job, struct pulse *pulse)
{
	bool all_measured = true;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		if (step->id == STEP_EXTERN) {
			all_measured &= known(pulse->busy) ||
					unknown_or_below(on_fullest_node(job, step), EMPTY_EXTERN);
			continue;
		}
		pulse->steps += (uint64_t)(uint32_t)step->id * 2 + 1 + step->open;
		if (!step->open || known(step->end))
			continue;
		all_measured &= step->live;
		pulse->cpu_seconds =
			sum_known(pulse->cpu_seconds, step->present_cpu / MICROSECONDS);
		pulse->disk_bytes = sum_known(pulse->disk_bytes,
					      sum_known(step->disk_read, step->disk_written));
	}
	if (!all_measured)
		pulse->cpu_seconds = pulse->disk_bytes = UNKNOWN;
}

struct pulse pulse_of(const struct job *job, double time)
{
	struct pulse pulse = {time,
			      .cpu_seconds = UNKNOWN,
			      .disk_bytes = UNKNOWN,
			      .memory = UNKNOWN,
			      .memory_limit = job_allocated_memory(job) / job_nodes(job),
			      .busy = UNKNOWN,
			      .counted_cpu_seconds = UNKNOWN,
			      .gpu_use = UNKNOWN};

	/* A suspended job does nothing, and that is not its fault. */
	if (job->state != STATE_RUNNING)
		return pulse;
	pulse.memory = fullest_node(job);
	add_samples(job, &pulse);
	add_steps(job, &pulse);
	return pulse;
}
