/* Where a request and its use are far apart. These are tried only on runs of MinElapsed. */
#include "analysis/findings/remarks.h"
#include "analysis/phrase.h"
#include "analysis/usage/idleness.h"
#include "analysis/usage/outcome.h"
#include "analysis/usage/request_form.h"
#include "analysis/usage/steps.h"

static bool is_running(const struct assessment *assessment)
{
	return state_is_unfinished(assessment->job->state);
}

bool shows_idle_nodes(const struct assessment *assessment)
{
	return has_idle_nodes(assessment) &&
	       (usage_is_measured(&assessment->usage) || is_running(assessment));
}

void describe_idle_nodes(const struct assessment *assessment, struct buffer *out)
{
	const struct job *const job = assessment->job;
	const struct peaks *const peaks = &assessment->usage.peaks;
	const amount seen_cpus = job->allocated.cpus - peaks->idle_node_cpus;

	if (peaks->idle_nodes == job_nodes(job)) {
		buffer_add(out, "no step ran in this allocation, so it was idle, or its work was "
				"not measured");
		return;
	}
	phrase(out, "no step ran on {n} of {n} nodes, so ", peaks->idle_nodes, job_nodes(job));
	buffer_add(out, peaks->idle_nodes == 1 ? "it was" : "they were");
	buffer_add(out, " idle, or not measured because MPI was started outside srun");
	if (known(busy_cpus(assessment)))
		phrase(out, "; on the rest, {x} of {n} CPU{s} were busy", busy_cpus(assessment),
		       seen_cpus);
	buffer_add(out, "; start the program with srun, or ask for fewer nodes");
}

static bool has_uneven_cpu(const struct assessment *assessment, const struct step *step)
{
	const struct spread *const cpu = &step->sampled_cpu;

	return cpu->least < part_of(assessment->policy->uneven_tasks_below, cpu->most) &&
	       cpu->most - cpu->least >=
		       larger(assessment->policy->uneven_cpu_at_least * MICROSECONDS,
			      part_of(assessment->policy->uneven_part_at_least,
				      assessment->job->elapsed * MICROSECONDS));
}

static bool has_uneven_memory(const struct assessment *assessment, const struct step *step)
{
	const struct spread *const memory = &step->memory;

	return memory->least < part_of(assessment->policy->uneven_tasks_below, memory->most) &&
	       memory->most - memory->least >=
		       larger(assessment->policy->notable_memory,
			      part_of(assessment->policy->uneven_part_at_least,
				      assessment->usage.peaks.node_memory));
}

static size_t uneven_step(const struct assessment *assessment)
{
	for (size_t i = 0; i < assessment->job->step_count; i++) {
		const struct step *const step = JOB_STEP(assessment->job, i);
		if (!step_spans_job(step) &&
		    (has_uneven_cpu(assessment, step) || has_uneven_memory(assessment, step)))
			return i;
	}
	return NO_STEP;
}

bool has_uneven_tasks(const struct assessment *assessment)
{
	return uneven_step(assessment) != NO_STEP;
}

void describe_uneven_tasks(const struct assessment *assessment, struct buffer *out)
{
	const size_t uneven = uneven_step(assessment);
	const struct step *const step = JOB_STEP(assessment->job, uneven);

	buffer_add(out, "in ");
	phrase_add_step(out, step);
	if (has_uneven_cpu(assessment, step)) {
		phrase(out, " the busiest task used {clock} of CPU time and the idlest {clock}",
		       round_nearest(step->sampled_cpu.most / MICROSECONDS),
		       round_nearest(step->sampled_cpu.least / MICROSECONDS));
		if (step->idlest_task_node && job_nodes(assessment->job) > 1)
			buffer_printf(out, ", on %s", step->idlest_task_node);
		buffer_add(out, "; spread the work evenly, or use fewer tasks");
	} else {
		phrase(out, " the largest task held {size} and the smallest {size}",
		       step->memory.most, step->memory.least);
		if (job_nodes(assessment->job) > 1)
			buffer_add(out,
				   "; every node is given the memory that the largest one needs");
	}
}

bool shows_idle_cpus(const struct assessment *assessment)
{
	if (!has_idle_cpus(assessment) || ran_out_of_memory(assessment))
		return false;
	const size_t uneven = uneven_step(assessment);
	return uneven == NO_STEP || !has_uneven_cpu(assessment, JOB_STEP(assessment->job, uneven));
}

void describe_idle_cpus(const struct assessment *assessment, struct buffer *out)
{
	const amount usable = round_nearest(usable_cpus(assessment));
	const amount busy = busy_cpus(assessment);
	const bool mostly_waited = busy < assessment->policy->waiting_below / 100;
	const bool several_tasks =
		assessment->usage.tasks > 1 || assessment->usage.peaks.steps_at_once > 1;

	if (!surely_has_idle_cpus(assessment)) {
		phrase(out,
		       "Slurm counted only {x} of {n} as busy, but may have missed the CPU time of "
		       "a program that it killed",
		       busy, usable);
		return;
	}
	if (!mostly_waited && needed_cpus(assessment) == 1 && !several_tasks) {
		phrase(out, "{n} of {n} did no work, so the program looks single-threaded",
		       usable - 1, usable);
		return;
	}
	/* It would be printed as 0.00. */
	if (busy < 0.005)
		phrase(out, "all {n} were idle nearly all the time", usable);
	else
		phrase(out, "only {x} of {n} were busy on average", busy, usable);
	if (mostly_waited)
		buffer_add(out,
			   ", so the job mostly waited, perhaps for files, the network or input");
	else if (several_tasks)
		buffer_add(out, "; try fewer tasks, or fewer CPUs for each");
	else
		buffer_add(out, "; fewer would do the same work, if more slowly");
}

bool shows_hardware_threads(const struct assessment *assessment)
{
	return has_second_threads(assessment) &&
	       assessment->usage.cpu_efficiency < assessment->policy->hardware_threads_below &&
	       !is_incomplete(assessment) && !has_idle_nodes(assessment);
}

void describe_hardware_threads(const struct assessment *assessment, struct buffer *out)
{
	phrase(out,
	       "the job asked for {n} CPU{s} and was counted {n}, probably both threads of each "
	       "core, so 50% is full use; of what it asked for, it used {%}",
	       assessment->job->requested_cpus, assessment->job->allocated.cpus,
	       assessment->usage.cpu_efficiency * 2);
}

bool is_oversubscribed(const struct assessment *assessment)
{
	const struct usage *const usage = &assessment->usage;

	/* Elapsed is whole seconds, which alone can lift a very short job far over 100%. */
	return known(busy_cpus(assessment)) &&
	       percent_of(usage->total_cpu, usage->cpu_time + assessment->job->allocated.cpus) >=
		       assessment->policy->oversubscribed_from;
}

void describe_oversubscription(const struct assessment *assessment, struct buffer *out)
{
	phrase(out,
	       "{x} CPUs were busy on an allocation of {n}, at other jobs' cost; ask for more, or "
	       "limit the program's threads",
	       busy_cpus(assessment), assessment->job->allocated.cpus);
}

static void add_node_memory(const struct assessment *assessment, struct buffer *out)
{
	const struct usage *const usage = &assessment->usage;
	const amount nodes = job_nodes(assessment->job);

	buffer_add(out, nodes > 1      ? "the busiest node held up to "
			: known(nodes) ? "the job held "
				       : "the script's node held ");
	phrase(out, "{size} of {size} ({%})", usage->peaks.node_memory, usage->peaks.node_share,
	       usage->node_memory_efficiency);
}

bool has_tight_memory(const struct assessment *assessment)
{
	return assessment->usage.node_memory_efficiency >= assessment->policy->tight_memory_from &&
	       !ran_out_of_memory(assessment);
}

void describe_tight_memory(const struct assessment *assessment, struct buffer *out)
{
	static const char *const over_the_limit[] = {
		[ANSWER_UNKNOWN] = "; peaks at different times or shared pages may be counted "
				   "twice, or the limit is not enforced",
		[ANSWER_NO] = "; this cluster does not enforce the limit, so it may have taken "
			      "other jobs' memory",
		[ANSWER_YES] = "; this cluster enforces the limit, so it fitted, and shared pages "
			       "or peaks at different times were counted twice"};
	const amount without_cache = assessment->usage.node_memory_without_cache;

	add_node_memory(assessment, out);
	if (percent_of(without_cache, assessment->usage.peaks.node_share) <
	    assessment->policy->tight_memory_from)
		phrase(out,
		       ", but jobstats saw {size}; the rest may be page cache, which is harmless, "
		       "or shared memory, which is needed",
		       without_cache);
	else if (known(assessment->job->memory_before_cut))
		buffer_add(out,
			   "; that limit was set while it ran, perhaps after the peak, and a lower "
			   "one could kill it");
	else if (!is_running(assessment) &&
		 assessment->usage.node_memory_efficiency > assessment->policy->over_memory_from)
		buffer_add(out, over_the_limit[assessment->site.enforces_memory]);
	else if (assessment->site.enforces_memory == ANSWER_NO)
		buffer_add(out, "; this cluster does not enforce the limit, so more would come at "
				"other jobs' cost");
	else
		buffer_printf(
			out, ", so %s could be killed%s",
			is_running(assessment) ? "it" : "a larger run",
			assessment->site.counts_page_cache == ANSWER_NO ? ""
			: is_running(assessment)
				? ", unless much of that is page cache"
				: ", unless much of that is page cache, which newer Slurm counts");
}

bool has_tight_time(const struct assessment *assessment)
{
	return assessment->usage.time_efficiency >= assessment->policy->tight_time_from &&
	       (assessment->job->state == STATE_COMPLETED || is_running(assessment));
}

void describe_tight_time(const struct assessment *assessment, struct buffer *out)
{
	const struct job *const job = assessment->job;

	if (is_running(assessment) && job->elapsed > job->time_limit)
		phrase(out,
		       "the job is past its limit of {limit}; if squeue does not list it, its end "
		       "was never stored",
		       job->time_limit);
	else if (is_running(assessment))
		phrase(out,
		       "only {span} left of {limit}; save its work, or ask an administrator for "
		       "more",
		       not_negative(job->time_limit - job->elapsed), job->time_limit);
	else
		phrase(out, "the job used {%} of its {limit}, so a slower run would be stopped",
		       assessment->usage.time_efficiency, job->time_limit);
}

bool has_spare_memory(const struct assessment *assessment)
{
	const struct peaks *const peaks = &assessment->usage.peaks;
	const bool came_with_node = is_exclusive(assessment) || asked_all_memory(assessment);
	const bool may_have_completed =
		ran_to_its_end(assessment) ||
		(!assessment->job->state &&
		 unknown_or_zero(assessment->job->ending.code + assessment->job->ending.signal));

	return assessment->usage.node_memory_efficiency < assessment->policy->spare_memory_below &&
	       peaks->node_memory > 0 && !assessment->usage.memory_of_one_step &&
	       peaks->node_share - peaks->node_memory >=
		       assessment->policy->spare_memory_at_least &&
	       !came_with_node && may_have_completed && !is_incomplete(assessment) &&
	       !has_idle_nodes(assessment);
}

void describe_spare_memory(const struct assessment *assessment, struct buffer *out)
{
	const struct usage *const usage = &assessment->usage;

	add_node_memory(assessment, out);
	phrase(out,
	       job_nodes(assessment->job) > 1 ? ", and {size} in all went unused"
					      : ", so {size} went unused",
	       or_else(usage->allocated_memory, usage->peaks.node_share) - usage->peaks.memory);
	if (!assessment->job->state)
		buffer_add(out, ", if it completed; the text does not say how it ended");
}

bool has_overlapping_steps(const struct assessment *assessment)
{
	const struct usage *const usage = &assessment->usage;

	return usage->peaks.memory >=
		       part_of(assessment->policy->overlapping_steps_from, usage->memory_used) &&
	       usage->peaks.memory >= usage->memory_used + assessment->policy->notable_memory;
}

void describe_overlapping_steps(const struct assessment *assessment, struct buffer *out)
{
	const struct usage *const usage = &assessment->usage;

	phrase(out, "steps that ran together held up to {size}", usage->peaks.memory);
	if (known(usage->allocated_memory))
		phrase(out, " ({%} of the allocation)",
		       percent_of(usage->peaks.memory, usage->allocated_memory));
	buffer_add(out, "; the figure above is only the largest step");
}

bool has_spare_time(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;

	return assessment->usage.time_efficiency < assessment->policy->spare_time_below &&
	       job->time_limit - job->elapsed >= assessment->policy->spare_time_at_least &&
	       ran_to_its_end(assessment) && !job->earlier_runs;
}

void describe_spare_time(const struct assessment *assessment, struct buffer *out)
{
	phrase(out, "the job took {span} of its {limit}; a shorter limit lets it start sooner",
	       assessment->job->elapsed, assessment->job->time_limit);
}
