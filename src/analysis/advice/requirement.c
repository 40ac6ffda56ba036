#include "analysis/advice/requirement.h"

#include <string.h>

#include "analysis/advice/job_terms.h"
#include "analysis/advice/run_evidence.h"
#include "analysis/usage/outcome.h"
#include "analysis/usage/request_form.h"
#include "analysis/usage/steps.h"
#include "base/squeeze.h"

static void gather_evidence(const struct assessment *assessment, struct requirement *requirement)
{
	const struct job *const job = assessment->job;

	if (job->started) {
		const struct run_evidence run =
			run_evidence_of(assessment, &requirement->shape, &requirement->asked);

		evidence_add(&requirement->evidence, &run);
	}
	if (!shows_whole_need(assessment))
		requirement->holds |= HOLD_UNPROVEN;
	if (job->array_id && (!assessment->whole_array || requirement->unfinished))
		requirement->holds |= HOLD_PART_OF_ARRAY;
	if (job->earlier_runs)
		requirement->holds |= HOLD_REQUEUED;
	requirement->memory_of_one_step = assessment->usage.memory_of_one_step;
	if (assessment->submission.commands.fix_memory)
		requirement->lasting_doubt = DOUBT_STEPS;
	else if (assessment->site.limits_virtual_memory)
		requirement->lasting_doubt = DOUBT_VIRTUAL;
	else if (memory_depends_on_layout(assessment, &requirement->shape))
		requirement->lasting_doubt = DOUBT_LAYOUT;
}

static void note_unknown_sizes(const struct assessment *assessment, struct requirement *requirement)
{
	const struct usage *const usage = &assessment->usage;

	/* The busiest node held no less than one task, nor than the mean of the nodes. */
	if (!known(usage->peaks.node_memory))
		requirement->memory_floor =
			larger(usage->max_rss, usage->memory_floor / requirement->node_count);
	requirement->killed_at_unknown_memory =
		needed_more_memory(assessment) && !requirement->again.memory_is_guess;
	requirement->killed_at_unknown_time =
		requirement->again.time_is_guess && !known(requirement->again.same_cpus.time);
	if (requirement->killed_at_unknown_memory)
		requirement->killed_total_memory = usage->allocated_memory;
}

void requirement_of(const struct assessment *assessment, struct requirement *requirement)
{
	const struct job *const job = assessment->job;
	const bool stopped_short = timed_out(assessment) || needed_more_memory(assessment);

	*requirement = (struct requirement){
		.jobs = 1,
		.unfinished = !has_ended(job),
		.has_evidence = job->started && has_ended(job) &&
				(stopped_short || usage_is_measured(&assessment->usage)),
		.shape = request_shape_of(assessment),
		.same_input = assessment->same_input,
		.all_node_memory = asked_all_memory(assessment),
		.node_count = job_nodes(job),
		.killed_after_cut = known(job->memory_before_cut) && ran_out_of_memory(assessment),
		.was_given_more_time = job->time_limit > assessment->submission.time,
		.lone_task = job->array_id != 0,
		.heterogeneous = job->het_id != 0,
	};
	requirement->asked = request_of(assessment, &requirement->shape);
	requirement->fewest_memory_units = requirement->shape.memory_units;
	requirement->fewest_cpus = requirement->asked.cpus;
	requirement->given_cpus = job->allocated.cpus;
	requirement->again =
		sizing_for_same_input(assessment, &requirement->shape, &requirement->asked);
	requirement->outgrew_node = requirement->again.memory_is_guess &&
				    requirement->all_node_memory && !requirement->killed_after_cut;
	requirement->excuses = excuses_of(assessment);
	excuses_apply(&requirement->excuses, &requirement->asked, UNKNOWN, &requirement->again);
	note_unknown_sizes(assessment, requirement);
	if (!requirement->same_input)
		gather_evidence(assessment, requirement);
	job_place_of(assessment, &requirement->place);
	job_terms_of(&assessment->submission, &requirement->terms);
}

static void merge_requests(struct request *into, const struct request *other)
{
	into->cpus = larger(into->cpus, other->cpus);
	into->memory = larger(into->memory, other->memory);
	into->memory_option = larger(into->memory_option, other->memory_option);
	into->time = larger(into->time, other->time);
}

void requirement_merge_squeezed(struct buffer *into, const struct requirement *other)
{
	struct requirement merged;

	if (into->length)
		unsqueeze(&merged, sizeof merged, into->bytes);
	else
		memset(&merged, 0, sizeof merged);
	requirement_merge(&merged, other);
	into->length = 0;
	squeeze(into, &merged, sizeof merged);
}

void requirement_of_gathered(struct requirement *requirement, const struct workload_set *workloads)
{
	requirement->has_evidence &= !workloads->mixed;
	if (!workloads->family)
		requirement->holds &= HOLD_PART_OF_ARRAY;
}

void sizing_keep_asked(struct sizing *sizing, const struct request *asked)
{
	merge_requests(&sizing->same_cpus, asked);
	merge_requests(&sizing->other_cpus, &sizing->same_cpus);
}

void requirement_hold_for_array(struct requirement *requirement)
{
	requirement->holds |= HOLD_PART_OF_ARRAY;
	sizing_keep_asked(&requirement->again, &requirement->asked);
}

static void merge_sizings(struct sizing *into, const struct sizing *other)
{
	merge_requests(&into->same_cpus, &other->same_cpus);
	merge_requests(&into->other_cpus, &other->other_cpus);
	into->needs_layout |= other->needs_layout;
	into->memory_doubt = into->memory_doubt ? into->memory_doubt : other->memory_doubt;
	into->memory_is_guess |= other->memory_is_guess;
	into->time_is_guess |= other->time_is_guess;
	into->memory_needed = larger(into->memory_needed, other->memory_needed);
	into->time_needed = larger(into->time_needed, other->time_needed);
}

static void merge_shapes(struct request_shape *into, const struct request_shape *other)
{
	into->memory_units = larger(into->memory_units, other->memory_units);
	if (into->nodes != other->nodes ||
	    (into->nodes > 1 && into->tasks_per_node != other->tasks_per_node))
		into->nodes = into->tasks_per_node = UNKNOWN;
	into->one_task &= other->one_task;
	into->may_be_one_task &= other->may_be_one_task;
	into->warning_seconds = larger(into->warning_seconds, other->warning_seconds);
	into->least_time = larger(into->least_time, other->least_time);
	into->time_before_cut = larger(into->time_before_cut, other->time_before_cut);
	into->gpus = larger(into->gpus, other->gpus);

	into->least_memory = larger(into->least_memory, other->least_memory);
}

static bool tells_memory_form(const struct requirement *requirement)
{
	return known(requirement->asked.memory) ||
	       (requirement->has_evidence && known(requirement->asked.memory_option));
}

static void copy_memory_options(struct requirement *into, const struct requirement *from)
{
	into->asked.memory_option = from->asked.memory_option;
	into->again.same_cpus.memory_option = from->again.same_cpus.memory_option;
	into->again.other_cpus.memory_option = from->again.other_cpus.memory_option;
}

/* A size means nothing in another form, so it goes only with its own. */
static void merge_sizes(struct requirement *into, const struct requirement *other)
{
	const struct requirement before = *into;

	merge_requests(&into->asked, &other->asked);
	merge_sizings(&into->again, &other->again);
	if (before.shape.memory_per == other->shape.memory_per)
		return;
	if (!tells_memory_form(other)) {
		copy_memory_options(into, &before);
	} else if (tells_memory_form(&before)) {
		into->shape.memory_per = PER_UNKNOWN;
	} else {
		into->shape.memory_per = other->shape.memory_per;
		copy_memory_options(into, other);
	}
}

/* What the jobs asked for, and what they would need for the same input. */
static void merge_asked(struct requirement *into, const struct requirement *other)
{
	/* A job that has not run has no allocation, and says only that nothing may be lowered. */
	into->lacks_figures |=
		other->lacks_figures ||
		known(into->again.same_cpus.memory) != known(other->again.same_cpus.memory) ||
		known(into->again.same_cpus.time) != known(other->again.same_cpus.time);
	merge_sizes(into, other);
	into->memory_floor = larger(into->memory_floor, other->memory_floor);
	into->killed_at_unknown_memory |= other->killed_at_unknown_memory;
	into->killed_at_unknown_time |= other->killed_at_unknown_time;
	into->killed_total_memory = larger(into->killed_total_memory, other->killed_total_memory);
	merge_shapes(&into->shape, &other->shape);
	into->node_count = larger(into->node_count, other->node_count);
	into->fewest_memory_units = smaller(into->fewest_memory_units, other->fewest_memory_units);
	into->fewest_cpus = smaller(into->fewest_cpus, other->fewest_cpus);
	into->given_cpus = larger(into->given_cpus, other->given_cpus);
	into->lasting_doubt = into->lasting_doubt ? into->lasting_doubt : other->lasting_doubt;
	/* Each job's layout may be known while that of them all is not. */
	if (!into->lasting_doubt && !known(into->shape.nodes) && into->shape.memory_per != PER_CPU)
		into->lasting_doubt = DOUBT_LAYOUT;
	into->memory_of_one_step |= other->memory_of_one_step;
	into->has_evidence |= other->has_evidence;
	into->all_node_memory |= other->all_node_memory;
	into->was_given_more_time |= other->was_given_more_time;
	into->outgrew_node |= other->outgrew_node;
	into->killed_after_cut |= other->killed_after_cut;
	into->heterogeneous |= other->heterogeneous;
	job_terms_merge(&into->terms, &other->terms);
	into->several_places |= other->several_places ||
				memcmp(&into->place, &other->place, sizeof into->place) != 0;
}

static void merge_counts(struct requirement *into, const struct requirement *other)
{
	into->jobs += other->jobs;
	into->unfinished += other->unfinished;
	into->shape.array_throttle =
		smaller(into->shape.array_throttle, other->shape.array_throttle);
	into->holds |= other->holds;
	excuses_merge(&into->excuses, &other->excuses);
	into->lone_task = false;
	evidence_merge(&into->evidence, &other->evidence);
	if (into->lacks_figures)
		sizing_keep_asked(&into->again, &into->asked);
}

void requirement_merge(struct requirement *into, const struct requirement *other)
{
	if (!other->jobs || !into->jobs) {
		*into = other->jobs ? *other : *into;
		return;
	}
	if (into->same_input || into->has_evidence == other->has_evidence) {
		merge_asked(into, other);
		merge_counts(into, other);
		return;
	}
	/* A job with no usage has no known shape either, and must not blur that of the others. */
	const struct requirement unmeasured = into->has_evidence ? *other : *into;

	if (!into->has_evidence)
		*into = *other;
	into->lacks_figures = true;
	merge_counts(into, &unmeasured);
}
