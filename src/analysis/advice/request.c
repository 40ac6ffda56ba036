#include "analysis/advice/request.h"

#include <string.h>

#include "analysis/advice/rounding.h"
#include "analysis/usage/idleness.h"
#include "analysis/usage/request_form.h"
#include "analysis/usage/sampling.h"
#include "analysis/usage/steps.h"
#include "base/scan.h"

static amount asked_cpus(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;
	const amount given = if_positive(job->allocated.cpus);
	const bool came_with_gpus = job->allocated.gpus > 0 && given > 2 * job->requested_cpus &&
				    !is_exclusive(assessment);

	if (got_cpus_for_memory(assessment))
		return cpus_asked_for(assessment);
	return came_with_gpus ? given : or_else(if_positive(job->requested_cpus), given);
}

static void find_layout(const struct assessment *assessment, struct request_shape *shape)
{
	const struct submission *const submission = &assessment->submission;
	const struct usage *const usage = &assessment->usage;
	const amount nodes = job_nodes(assessment->job);
	/* mpirun shows as one task a node, so a step's count holds only if it fills the CPUs. */
	const amount seen_tasks = usage->tasks == asked_cpus(assessment) ? usage->tasks : UNKNOWN;
	const amount per_node = or_else(submission->tasks,
					or_else(submission->tasks_per_node * nodes, seen_tasks)) /
				nodes;

	shape->nodes = shape->tasks_per_node = UNKNOWN;
	if (nodes == 1) {
		shape->nodes = 1;
	} else if (per_node >= 1 && per_node == round_down(per_node) && !submission->places_tasks &&
		   (usage->peaks.even || per_node == submission->tasks_per_node)) {
		shape->nodes = nodes;
		shape->tasks_per_node = per_node;
	}
}

static amount memory_units(const struct assessment *assessment, enum memory_per per)
{
	const struct job *const job = assessment->job;
	const struct allocation *const share = &assessment->usage.peaks.largest_share;

	if (per == PER_CPU)
		return share->cpus * smaller(asked_cpus(assessment) / job->allocated.cpus, 1);
	return per == PER_GPU ? if_positive(share->gpus) : 1;
}

struct request request_of(const struct assessment *assessment, const struct request_shape *shape)
{
	const enum memory_per per = shape->memory_per;
	const struct job *const job = assessment->job;
	const struct allocation *const share = &assessment->usage.peaks.largest_share;
	const amount units = per == PER_CPU ? share->cpus : shape->memory_units;
	const bool as_stored = per == job->requested_memory_per && job->requested_memory > 0;
	const amount memory = round_nearest(share->memory * job_memory_cut(job));
	amount option = as_stored ? job->requested_memory : round_up_to(memory / units, MIB);

	/* With --threads-per-core, only the threads that it may use bring memory. */
	if (per == PER_CPU && assessment->submission.memory_per == PER_CPU &&
	    job->allocated.memory == asked_cpus(assessment) * assessment->submission.memory)
		option = assessment->submission.memory;
	else if (per == PER_CPU && got_cpus_for_memory(assessment))
		option = round_up_to(or_else(job->requested_total_memory, job->allocated.memory) /
					     asked_cpus(assessment),
				     MIB);
	return (struct request){.cpus = asked_cpus(assessment),
				.memory = memory,
				.memory_option = option,
				.time = job->time_limit};
}

/* Where the layout is free, a node may get one CPU, and on it the script and the largest task. */
static amount worst_single_cpu(const struct job *job)
{
	amount spanning = 0;
	amount task = 0;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		const amount most = or_else(step->memory.most, or_else(step->memory.total, 0));
		if (step_spans_job(step))
			spanning += most;
		else
			task = larger(task, most);
	}
	return spanning + task;
}

/* A step on part of the CPUs or GPUs gets only their memory: the most that one of those held. */
static amount worst_unit_of_a_step(const struct job *job, enum memory_per per)
{
	amount worst = 0;

	if (per != PER_CPU && per != PER_GPU)
		return 0;
	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		const amount units = per == PER_GPU ? step->allocated.gpus : step->allocated.cpus;
		const amount all = per == PER_GPU ? job->allocated.gpus : job->allocated.cpus;
		const amount held = step->allocated.nodes > 1
					    ? step->memory.most * step_tasks(job, step)
					    : step_memory(job, step);
		if (!step_spans_job(step) && units > 0 && units < all)
			worst = larger(worst, held / units);
	}
	return worst;
}

amount memory_for_narrow_steps(const struct assessment *assessment,
			       const struct request_shape *shape)
{
	return worst_unit_of_a_step(assessment->job, shape->memory_per) * shape->memory_units;
}

amount worst_peak(const struct assessment *assessment, const struct request_shape *shape)
{
	const struct peaks *const peaks = &assessment->usage.peaks;
	/* Steps that ran side by side on different nodes may meet on one. */
	amount peak = peaks->steps_at_once > 1 ? peaks->memory : peaks->node_memory;

	if (!known(shape->nodes))
		peak = larger(peak, worst_single_cpu(assessment->job) * shape->memory_units);
	return larger(peak, memory_for_narrow_steps(assessment, shape));
}

static void find_task_count(const struct assessment *assessment, struct request_shape *shape)
{
	const struct job *const job = assessment->job;
	const struct usage *const usage = &assessment->usage;
	const struct submission *const submission = &assessment->submission;
	const amount asked_tasks = or_else(submission->tasks, submission->tasks_per_node);

	shape->may_be_one_task = job_nodes(job) == 1 && unknown_or_zero(usage->gpus) &&
				 usage->tasks == 1 && usage->peaks.steps_at_once <= 1 &&
				 !is_exclusive(assessment) && !job->het_id &&
				 !submission->commands.fix_cpus && !submission->places_tasks;
	/* mpirun on one node leaves no step, and fails in a job of fewer tasks than ranks. */
	shape->one_task = shape->may_be_one_task && unknown_or_at_most(asked_tasks, 1) &&
			  (asked_cpus(assessment) == 1 ||
			   submission->cpus_per_task == asked_cpus(assessment));
	if (asked_tasks > 1 && needed_cpus(assessment) > 1)
		shape->may_be_one_task = false;
}

/* Slurm stores it only for the tasks that have not started. */
static amount array_throttle(const struct assessment *assessment)
{
	const char *const mark =
		assessment->job->task_range ? strchr(assessment->job->task_range, '%') : NULL;
	uint32_t most;

	return mark && parse_u32(mark + 1, &most) ? most : assessment->submission.array_throttle;
}

struct request_shape request_shape_of(const struct assessment *assessment)
{
	const struct policy *const policy = assessment->policy;
	struct request_shape shape = {
		.memory_per = memory_form(assessment),
		.warning_seconds = assessment->submission.warning_seconds,
		.least_time = assessment->submission.least_time,
		.time_before_cut =
			known(assessment->submission.least_time) &&
					assessment->submission.time > assessment->job->time_limit
				? assessment->submission.time
				: UNKNOWN,
		.array_throttle = array_throttle(assessment),
		.gpus = assessment->usage.gpus,
		.sampling_period = known(assessment->site.sampling_period)
					   ? sampling_period(assessment)
					   : UNKNOWN,
		.least_memory = sampling_period(assessment) >= policy->sparse_samples_from
					? policy->least_memory_if_sparse
					: policy->least_memory,
	};

	shape.memory_units = memory_units(assessment, shape.memory_per);
	find_layout(assessment, &shape);
	find_task_count(assessment, &shape);
	return shape;
}

bool memory_depends_on_layout(const struct assessment *assessment,
			      const struct request_shape *shape)
{
	return !known(shape->nodes) &&
	       (shape->memory_per != PER_CPU || assessment->usage.peaks.steps_at_once > 1);
}

bool lowering_needs_layout(const struct request_shape *shape)
{
	return known(shape->nodes) && (shape->nodes > 1 || shape->memory_per == PER_CPU);
}

amount time_with_headroom(const struct request_shape *shape, const struct policy *policy,
			  amount elapsed)
{
	const amount stall = larger(smaller(elapsed / 2, policy->longest_stall), MINUTE);
	const amount time = larger(with_headroom(policy, elapsed), elapsed + stall);

	return larger(time + or_else(shape->warning_seconds, 0), shape->least_time);
}

void request_raise_memory(struct request *request, amount memory)
{
	const amount units = request->memory / request->memory_option;

	if (unknown_or_at_most(memory, request->memory))
		return;
	request->memory_option = typable_size(request->memory_option * (memory / request->memory));
	request->memory = units * request->memory_option;
}

amount time_after_kill(const struct policy *policy, amount limit, amount elapsed)
{
	const bool at_limit = isfinite(limit) &&
			      unknown_or_at_most(elapsed, part_of(policy->over_time_from, limit));

	return typable_time(part_of(policy->after_kill, at_limit ? limit : elapsed));
}
