#include "analysis/usage/usage.h"

#include "analysis/usage/gpu_samples.h"
#include "analysis/usage/steps.h"
#include "slurm/jobstats.h"

/* An extern step that is this many times smaller than another is passed over, on any nodes. */
#define TINY_EXTERN_FACTOR 10
/* People leave out extern's line, which has this much CPU time at most unless it did work. */
#define EXTERN_CPU_LIMIT (MICROSECONDS / 20)

const struct usage usage_unknown = {
	.total_cpu = UNKNOWN,
	.user_cpu = UNKNOWN,
	.system_cpu = UNKNOWN,
	.cpu_time = UNKNOWN,
	.cpu_efficiency = UNKNOWN,
	.time_efficiency = UNKNOWN,
	.allocated_memory = UNKNOWN,
	.max_rss = UNKNOWN,
	.memory_used = UNKNOWN,
	.memory_floor = UNKNOWN,
	.memory_efficiency = UNKNOWN,
	.peaks = PEAKS_UNKNOWN,
	.node_memory_efficiency = UNKNOWN,
	.node_memory_without_cache = UNKNOWN,
	.max_rss_step = NO_STEP,
	.largest_step = NO_STEP,
	.gpus = UNKNOWN,
	.gpu_peak = UNKNOWN,
	.gpu_efficiency = UNKNOWN,
	.gpus_with_mean = UNKNOWN,
	.unused_gpus = UNKNOWN,
	.gpu_memory = UNKNOWN,
	.max_virtual_memory = UNKNOWN,
	.disk_read = UNKNOWN,
	.disk_written = UNKNOWN,
	.energy = UNKNOWN,
	.tasks = UNKNOWN,
};

amount usage_cpu_efficiency(amount total_cpu, amount cpu_time)
{
	return percent_of(round_nearest(total_cpu), cpu_time);
}

bool usage_is_measured(const struct usage *usage)
{
	return known(usage->total_cpu) || known(usage->max_rss) || known(usage->memory_used) ||
	       usage->sampled_no_memory;
}

bool request_may_have_grown(const struct job *job)
{
	return job->requested_memory_per == PER_JOB && job->requested_memory > 0 &&
	       !job->memory_unscheduled && job->allocated.cpus > job->requested_cpus;
}

amount job_allocated_memory(const struct job *job)
{
	const amount requested = job->started ? job->requested_memory : UNKNOWN;

	if (known(job->allocated.memory))
		return if_positive(job->allocated.memory);
	if (job->requested_memory_per == PER_NODE)
		return if_positive(requested * job_nodes(job));
	if (job->requested_memory_per == PER_CPU)
		return if_positive(requested * job->allocated.cpus);
	return job->memory_unscheduled || request_may_have_grown(job) ? UNKNOWN
								      : if_positive(requested);
}

/* If all other steps lost their usage, the extern step's near-zero is not the job's usage. */
static bool only_extern_reported(const struct job *job)
{
	bool others = false;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		if (step->id == STEP_EXTERN ? step_cpu(job, step) >= MICROSECONDS : step->reported)
			return false;
		others |= step->id != STEP_EXTERN;
	}
	return others;
}

/* sacct prints milliseconds only under an hour, and cuts the seconds off from ten days. */
static amount cpu_lost_to_rounding(amount counted)
{
	const bool has_fraction =
		counted < HOUR * MICROSECONDS && round_up_to(counted, MICROSECONDS) > counted;

	if (counted >= 10 * DAY * MICROSECONDS)
		return MINUTE * MICROSECONDS;
	return has_fraction || counted == 0 ? MICROSECONDS / 500 : MICROSECONDS;
}

/* The CPU time that sacct's job line has beyond its steps' lines, each of which is rounded down. */
static amount cpu_of_absent_steps(const struct job *job)
{
	amount absent = job->counted_cpu;
	amount rounding = 0;

	for (size_t i = 0; known(absent) && i < job->step_count; i++) {
		const amount counted = JOB_STEP(job, i)->counted_cpu;
		absent -= counted;
		rounding += cpu_lost_to_rounding(counted);
	}
	return absent > rounding + (job->step_count ? EXTERN_CPU_LIMIT : 0) ? absent : UNKNOWN;
}

/* Steps are numbered from 0, so a gap means that some were purged. */
static bool has_gap_in_numbers(const struct job *job)
{
	amount lowest = UNKNOWN;
	amount highest = UNKNOWN;
	amount count = 0;

	for (size_t i = 0; i < job->step_count; i++) {
		const int32_t id = JOB_STEP(job, i)->id;
		if (id == STEP_UNNAMED)
			return false;
		if (id >= 0) {
			lowest = smaller(lowest, id);
			highest = larger(highest, id);
			count++;
		}
	}
	/* Components share one series of numbers, and old releases carry it on after a requeue. */
	return !job->het_id && count < highest + 1 - (job->earlier_runs ? lowest : 0);
}

/* The CPU time on a pasted job's line settles it. Without that, there are only signs. */
static bool lacks_steps(const struct job *job)
{
	if (!job->step_count)
		return false;
	if (has_gap_in_numbers(job) || known(cpu_of_absent_steps(job)))
		return true;
	return !known(job->counted_cpu) && job->may_lack_steps;
}

static bool has_zeroed_cpu(const struct step *step)
{
	/* A paste may show only by another of its columns that the step held memory. */
	const bool held_memory = step->memory.most > 0 || step->memory.total > 0 ||
				 step->memory.least > 0 || step->mean_memory > 0;

	return step->counted_cpu == 0 && !known(step->sampled_cpu.total) && step->id >= 0 &&
	       held_memory && unknown_or_above(step->elapsed, 0);
}

/* A sum without this step's CPU time would make a busy job look idle. */
static bool hides_most_cpu(const struct job *job, const struct step *step)
{
	return (step->cut_off && !known(step_cpu(job, step))) ||
	       (has_zeroed_cpu(step) && step->elapsed > job->elapsed / 2);
}

/* Slurm knows a killed step's child processes only from samples, and the last may miss them. */
static bool lost_killed_children(const struct job *job, const struct step *step,
				 const struct usage *usage, const struct policy *policy)
{
	if (step->state != STATE_CANCELLED)
		return false;
	if (known(step->sampled_cpu.total))
		return step->sampled_cpu.most > 2 * step_cpu(job, step) + MICROSECONDS;
	return step->elapsed > policy->sampled_within &&
	       usage->total_cpu < part_of(policy->no_work_below, step->elapsed);
}

static void add_cpu(const struct job *job, struct usage *usage)
{
	amount total = cpu_of_absent_steps(job);
	amount user = known(total) && !job->step_count ? job->user_cpu : UNKNOWN;
	amount system = known(total) && !job->step_count ? job->system_cpu : UNKNOWN;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		if (hides_most_cpu(job, step))
			return;
		total = sum_known(total, step_cpu(job, step));
		if (step_counted_cpu_is_sound(job, step)) {
			user = sum_known(user, step->user_cpu);
			system = sum_known(system, step->system_cpu);
		}
	}
	usage->total_cpu = total / MICROSECONDS;
	usage->user_cpu = user / MICROSECONDS;
	usage->system_cpu = system / MICROSECONDS;
	usage->cpu_efficiency = usage_cpu_efficiency(usage->total_cpu, usage->cpu_time);
}

/* Those of the widest step, which a step with no count may have been. */
static amount most_tasks(const struct job *job)
{
	amount most = UNKNOWN;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		if (step->id == STEP_EXTERN || step->id == STEP_PENDING)
			continue;
		if (!known(step_tasks(job, step)))
			return UNKNOWN;
		most = larger(most, step_tasks(job, step));
	}
	return job->may_lack_steps || has_gap_in_numbers(job) ? UNKNOWN : most;
}

static void add_memory(const struct job *job, struct usage *usage)
{
	amount uncounted_extern = UNKNOWN;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		const amount memory = step_memory(job, step);
		if (known(step->memory.most) &&
		    unknown_or_above(step->memory.most, usage->max_rss)) {
			usage->max_rss = step->memory.most;
			usage->max_rss_step = i;
		}
		if (known(memory) && unknown_or_above(memory, usage->memory_used)) {
			usage->memory_used = memory;
			usage->largest_step = i;
		}
		const amount uncounted =
			known(memory) ? UNKNOWN : larger(step->memory.most, step->mean_memory);

		if (step->id == STEP_EXTERN)
			uncounted_extern = larger(uncounted_extern, uncounted);
		else
			usage->lacks_task_count |= uncounted > 0;
		usage->memory_floor =
			larger(usage->memory_floor, if_positive(step_memory_floor(job, step)));
	}
	usage->lacks_task_count |=
		uncounted_extern * TINY_EXTERN_FACTOR > or_else(usage->memory_used, 0);
	usage->sampled_no_memory = usage->memory_used == 0 && !usage->lacks_task_count;
	usage->tasks = most_tasks(job);
	if (usage->lacks_task_count || usage->sampled_no_memory) {
		usage->memory_used = UNKNOWN;
		usage->largest_step = NO_STEP;
	}
	usage->memory_is_ceiling = usage->memory_used > usage->memory_floor;
	usage->memory_efficiency = percent_of(usage->memory_used, usage->allocated_memory);
}

/* The database has all of this, and a paste seldom does. */
static bool shows_how_memory_was_spread(const struct job *job)
{
	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		const amount spread =
			step->tasks + step->allocated.cpus + step->memory.most + step->memory.least;
		const bool placed = step->node_list || step->allocated.nodes == job_nodes(job);
		if (!step_spans_job(step) && step_memory(job, step) > 0 &&
		    !(known(spread) && placed))
			return false;
	}
	return !lacks_steps(job);
}

/* A ceiling can show that there was room. Only a floor can show that there was none. */
static bool is_only_perhaps_full(const struct job *job, const struct policy *policy,
				 const struct usage *usage)
{
	const amount full = part_of(policy->tight_memory_from, usage->peaks.node_share);
	const amount floor = larger(usage->max_rss, usage->memory_floor / job_nodes(job));

	if (unknown_or_below(usage->peaks.node_memory, full) || floor >= full)
		return false;
	return usage->memory_is_ceiling ||
	       (job_nodes(job) > 1 && !shows_how_memory_was_spread(job));
}

static void add_peaks(const struct job *job, const struct policy *policy, struct usage *usage)
{
	usage->peaks = peaks_of(job, usage->allocated_memory);
	if (!known(usage->memory_used))
		usage->peaks.memory = usage->peaks.node_memory = UNKNOWN;
	if (is_only_perhaps_full(job, policy, usage))
		usage->peaks.node_memory = UNKNOWN;
	usage->node_memory_efficiency =
		percent_of(usage->peaks.node_memory, usage->peaks.node_share);
}

static void add_other_resources(const struct job *job, struct usage *usage)
{
	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		const amount gpus =
			or_else(if_positive(step->allocated.gpus), if_positive(usage->gpus));
		usage->gpu_peak = larger(usage->gpu_peak, step->gpu_use / gpus);
		usage->gpu_memory =
			larger(usage->gpu_memory, known(gpus) ? step->gpu_memory : UNKNOWN);
		usage->max_virtual_memory =
			larger(usage->max_virtual_memory, step->max_virtual_memory);
		usage->disk_read = sum_known(usage->disk_read, step->disk_read);
		usage->disk_written = sum_known(usage->disk_written, step->disk_written);
	}
	if (gpu_samples_mislead(job, usage->gpu_peak, usage->gpu_memory)) {
		usage->gpu_peak = UNKNOWN;
		usage->gpu_memory = samples_are_of_last_gpu(job) == ANSWER_YES
					    ? UNKNOWN
					    : if_positive(usage->gpu_memory);
	}
	/* Slurm's cgroup v2 gatherer stores 0 for what it does not measure. */
	usage->max_virtual_memory = if_positive(usage->max_virtual_memory);
}

static void add_jobstats(const struct job *job, struct usage *usage)
{
	struct jobstats summary;
	amount use = UNKNOWN;
	amount measured = UNKNOWN;
	amount memory = UNKNOWN;

	jobstats_decode(job->jobstats, &summary);
	for (size_t i = 0; i < summary.count; i++) {
		const struct jobstats_node *const node = &summary.items[i];
		use = sum_known(use, node->gpu_use_sum);
		measured = sum_known(measured, node->gpus_measured);
		memory = sum_known(memory, node->gpu_memory);
		usage->node_memory_without_cache =
			larger(usage->node_memory_without_cache, if_positive(node->memory_used));
		usage->unused_gpus = sum_known(usage->unused_gpus, node->gpus_unused);
	}
	if (unknown_or_zero(usage->gpus))
		usage->gpus = or_else(summary.gpus, usage->gpus);
	usage->gpu_efficiency = use / measured;
	usage->gpus_with_mean = measured;
	usage->gpu_memory = larger(usage->gpu_memory, memory);
	jobstats_free(&summary);
}

/* Samples miss what a step did after the last of them, which is much of a short run. */
static bool has_only_few_cpu_samples(const struct job *job, const struct step *step,
				     const struct policy *policy)
{
	return !known(step->counted_cpu) && known(step->sampled_cpu.total) && !step->live &&
	       unknown_or_below(job->elapsed, policy->sampled_within * policy->samples_to_size_by);
}

/*
 * Slurm measures only the script's node if MPI starts outside srun. Where a text does not let idle
 * nodes be counted, that shows by a script with part of the CPUs and no other step, or by as much
 * work as one of several nodes would do.
 */
static bool may_be_of_one_node_alone(const struct job *job, const struct policy *policy,
				     const struct usage *usage)
{
	const size_t batch = job_step_with_id(job, STEP_BATCH);
	const amount of_one_node = usage->cpu_efficiency * job_nodes(job);

	if (known(usage->peaks.idle_nodes))
		return false;
	if (!job->step_count)
		return job_nodes(job) > 1 && of_one_node >= policy->idle_cpus_below &&
		       round_down(of_one_node) <= 100;
	return batch != NO_STEP && JOB_STEP(job, batch)->allocated.cpus < job->allocated.cpus &&
	       usage->peaks.steps_at_once == 0;
}

static void find_shortfall(const struct job *job, const struct policy *policy, struct usage *usage)
{
	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		const bool lacks_cpu = known(usage->total_cpu) && !known(step_cpu(job, step));
		const bool lacks_memory = known(usage->max_rss) && !known(step->memory.most) &&
					  !known(step->memory.total);
		const bool unsampled =
			(lacks_cpu || lacks_memory) && step->elapsed > policy->sampled_within;
		const bool lost_cpu =
			has_zeroed_cpu(step) || lost_killed_children(job, step, usage, policy);
		usage->live |= step->live;
		if (!usage->shortfall && has_only_few_cpu_samples(job, step, policy))
			usage->shortfall = SHORT_OF_COUNTED_CPU;
		if (step->cut_off)
			usage->shortfall = SHORT_OF_DIGITS;
		if (step->maybe_early && !state_is_unfinished(job->state))
			usage->shortfall = SHORT_OF_END;
		/* From 25.05, extern has no process of its own to measure. */
		if (step->id != STEP_EXTERN && step->id != STEP_PENDING &&
		    (!step->reported || unsampled || lost_cpu))
			usage->unreported_steps++;
	}
	if (!usage->shortfall && may_be_of_one_node_alone(job, policy, usage))
		usage->shortfall = SHORT_OF_NODES;
	if (lacks_steps(job)) {
		usage->shortfall = SHORT_OF_STEPS;
		usage->peaks.idle_nodes = usage->peaks.idle_node_cpus = UNKNOWN;
	}
	if (usage->unreported_steps)
		usage->shortfall = SHORT_OF_USAGE;
}

/* Pasted text of seff's stands in for what the job's steps do not give. */
static void add_seff_figures(const struct job *job, const struct policy *policy,
			     struct usage *usage)
{
	const bool killed = job->state == STATE_TIMEOUT || job->state == STATE_CANCELLED;

	/* Where the steps have CPU times and those are unsound, so is seff's sum of them. */
	if (!known(usage->total_cpu) && !(job->step_count && known(JOB_STEP(job, 0)->counted_cpu)))
		usage->total_cpu = if_positive(job->counted_cpu) / MICROSECONDS;
	usage->cpu_efficiency = usage_cpu_efficiency(usage->total_cpu, usage->cpu_time);
	/* Slurm may have lost the CPU time of a killed script's children. */
	if (job->why_no_usage == NO_USAGE_NOT_PASTED)
		usage->shortfall =
			job->seff.incomplete ||
					(killed && usage->total_cpu < part_of(policy->no_work_below,
									      job->elapsed))
				? SHORT_OF_STEPS
				: SHORT_OF_NOTHING;
	if (!usage->shortfall && may_be_of_one_node_alone(job, policy, usage))
		usage->shortfall = SHORT_OF_NODES;
	usage->peaks.node_share =
		or_else(usage->peaks.node_share, usage->peaks.largest_share.memory);
	if (known(usage->memory_used) || !known(job->seff.memory))
		return;
	usage->memory_used = usage->peaks.memory = job->seff.memory;
	usage->memory_floor = larger(usage->memory_floor, if_positive(job->seff.memory));
	usage->memory_efficiency = percent_of(usage->memory_used, usage->allocated_memory);
	usage->memory_of_one_step = job->seff.estimated || job->allocated.cpus != 1;
	usage->lacks_task_count = false;
	if (job_nodes(job) == 1) {
		usage->peaks.node_memory = usage->memory_used;
		usage->node_memory_efficiency = usage->memory_efficiency;
	}
}

void usage_of(const struct job *job, uint32_t needs, const struct policy *policy,
	      struct usage *usage)
{
	*usage = usage_unknown;
	usage->cpu_time = job_cpu_seconds(job);
	usage->time_efficiency = job->started ? percent_of(job->elapsed, job->time_limit) : UNKNOWN;
	usage->allocated_memory = job_allocated_memory(job);
	usage->gpus = job_gpus_in_use(job);
	usage->energy = job->energy;
	if (!only_extern_reported(job)) {
		add_cpu(job, usage);
		add_memory(job, usage);
		if (needs & (NEED_GPUS | NEED_DETAIL))
			add_other_resources(job, usage);
	}
	if (needs & NEED_LAYOUT) {
		add_peaks(job, policy, usage);
		find_shortfall(job, policy, usage);
	}
	if (job->seff.pasted)
		add_seff_figures(job, policy, usage);
	if (job->jobstats && (needs & NEED_GPUS))
		add_jobstats(job, usage);
}
