#include "view/advice_remarks.h"

#include "analysis/advice/rounding.h"
#include "analysis/advice/run_evidence.h"
#include "analysis/phrase.h"
#include "analysis/usage/idleness.h"
#include "analysis/usage/outcome.h"
#include "analysis/usage/request_form.h"
#include "analysis/usage/sampling.h"
#include "analysis/usage/steps.h"
#include "view/basis.h"
#include "view/limit_remarks.h"
#include "view/script_remarks.h"
#include "view/verdict.h"

static bool is_one_task_of_many(const struct assessment *assessment)
{
	return assessment->job->array_id && !assessment->whole_array;
}

/* Whether the job gives reason to show its advice at all. */
static bool job_calls_for_advice(const struct row *row)
{
	const struct assessment *const assessment = &row->assessment;
	const struct advice *const advice = &row->advice;
	const bool whole_node = is_exclusive(assessment) || asked_all_memory(assessment);

	if (is_one_task_of_many(assessment) && ran_to_its_end(assessment))
		return findings_worst(&row->findings) != SEVERITY_NOTE;
	if (!row->requirement.has_evidence)
		return false;
	if (timed_out(assessment) && !row->requirement.again.time_is_guess)
		return advice_changes_request(advice) || needed_more_memory(assessment);
	if (findings_include(&row->findings, REMARK_SPARE_MEMORY) ||
	    needed_more_memory(assessment) || row->requirement.again.time_is_guess)
		return true;
	if (advice_is_capped(advice) || row->advice.sizing.memory_is_guess)
		return true;
	if (whole_node && advice->next.memory < advice->asked.memory)
		return true;
	/* A single short run, with nothing amiss, is not worth the lines. */
	if (advice_changes_request(advice) && !row->requirement.same_input &&
	    (can_be_sized(assessment) || row->requirement.evidence.runs > 1))
		return true;
	return findings_worst(&row->findings) != SEVERITY_NOTE &&
	       (advice_changes_request(advice) || (whole_node && ran_to_its_end(assessment)));
}

static void describe_component(const struct requirement *requirement, const struct advice *advice,
			       struct buffer *out)
{
	const struct request *const next = &advice->next;

	buffer_add(out,
		   requirement->jobs > 1 ? "to cover each of these, " : "for this component, ");
	phrase(out, "{n} CPU{s}", next->cpus);
	if (known(next->memory))
		phrase(out, ", {size} per node", next->memory);
	if (isfinite(next->time))
		phrase(out, " and {span}", next->time);
}

static void describe_guesses(const struct advice *advice, struct buffer *out)
{
	const bool more_memory = advice->sizing.memory_is_guess && advice_raises_memory(advice);
	const bool more_time = advice->sizing.time_is_guess &&
			       unknown_or_above(advice->next.time, advice->asked.time);

	if (more_memory || more_time)
		buffer_printf(out,
			      "a run that was cut short does not show its need, so the %s a guess",
			      !more_time     ? "memory is"
			      : !more_memory ? "time is"
					     : "memory and time are each");
}

static void describe_without_exclusive(const struct assessment *assessment, struct buffer *out)
{
	const struct usage *const usage = &assessment->usage;
	const amount nodes = job_nodes(assessment->job);

	if (!is_exclusive(assessment) || !ran_to_its_end(assessment) ||
	    !has_idle_cpus(assessment) || site_ignores(assessment, FINDING_IDLE_CPUS) ||
	    memory_is_undersampled(assessment) || !known(usage->peaks.node_memory))
		return;
	phrase(out, "the job had whole nodes; without --exclusive, ask for {n} CPU{s} and ",
	       larger(needed_cpus(assessment), usage->tasks));
	advice_add_option(
		out, SBATCH_MEMORY,
		typable_size(with_headroom(assessment->policy, usage->peaks.node_memory)));
	buffer_add(out, nodes > 1 ? ", with the same tasks on each node" : "");
}

static void describe_whole_node(const struct assessment *assessment, const struct advice *advice,
				struct buffer *out)
{
	const struct peaks *const peaks = &assessment->usage.peaks;

	if ((is_exclusive(assessment) || asked_all_memory(assessment)) &&
	    advice->next.memory < advice->asked.memory)
		phrase(out, "the job was given {size} on a node, and held up to {size} there",
		       peaks->node_share, peaks->node_memory);
}

void describe_doubt(struct buffer *out, enum doubt doubt, const struct request_shape *shape)
{
	static const char *const reasons[] = {
		[DOUBT_NONE] = "",
		[DOUBT_SAMPLES] = "Slurm's samples were too few to be sure of the peak of memory",
		[DOUBT_SEFF] = "seff's figure is for one step; it takes sacct's lines to show that "
			       "less would do",
		[DOUBT_LAYOUT] = "memory is per node, so less is safe only with a known number of "
				 "tasks on each; set --ntasks-per-node, and use --patch",
		[DOUBT_STEPS] = "the job's commands have memory limits of their own, which less "
				"could break; change those first",
		[DOUBT_VIRTUAL] =
			"this cluster limits virtual memory too (VSizeFactor), so less is "
			"safe only if MaxVMSize fits as well",
	};

	buffer_add(out, reasons[doubt]);
	if (doubt == DOUBT_SAMPLES && known(shape->sampling_period))
		phrase(out,
		       isfinite(shape->sampling_period)
			       ? "; this cluster takes one every {span}"
			       : "; this cluster takes one only when a step ends",
		       shape->sampling_period);
}

static void remark_on_request(const struct requirement *requirement, const struct advice *advice,
			      struct document *document)
{
	struct buffer *const text = document_add_remark(document, REMARK_NEXT_TIME);

	if (requirement->heterogeneous)
		describe_component(requirement, advice, text);
	else
		advice_add_options(document_add_span(document, SPAN_CODE), advice);
	if (advice_changes_request(advice))
		describe_old_request(requirement, document_add_remark(document, REMARK_WAS));
}

/* After a single run the margin is wide, and whoever will run just that again need not pay for it.
 */
static void remark_on_same_input(const struct view_context *context,
				 const struct requirement *requirement, const struct advice *advice,
				 struct document *document)
{
	struct requirement again = *requirement;
	struct advice tight;

	if (requirement->same_input || requirement->evidence.runs != 1 ||
	    requirement->heterogeneous)
		return;
	again.same_input = true;
	view_advice(context, &again, true, &tight);
	if (tight.next.memory < advice->next.memory || tight.next.time < advice->next.time) {
		document_add_remark(document, REMARK_SAME_INPUT);
		advice_add_options(document_add_span(document, SPAN_CODE), &tight);
		buffer_add(document_add_span(document, SPAN_TEXT),
			   " would do to run exactly this again (--same-input)");
	}
}

static void remark_on_basis(const struct view_context *context,
			    const struct requirement *requirement, struct document *document)
{
	describe_basis(requirement, document_add_remark(document, REMARK_BASED_ON));
	describe_scaling(&requirement->evidence, context->policy,
			 document_add_remark(document, REMARK_SCALING));
}

static void remark_on_limits(const struct view_context *context,
			     const struct requirement *requirement, const struct advice *advice,
			     struct document *document)
{
	describe_limits(context, requirement, advice, document_add_remark(document, REMARK_LIMIT));
}

bool remark_on_memory_form(const struct advice *advice, struct document *document)
{
	const bool may_clash =
		advice->memory_per == PER_UNKNOWN && known(advice->options[SBATCH_MEMORY]);

	if (may_clash)
		buffer_add(document_add_remark(document, REMARK_TO_APPLY),
			   "if the script has --mem-per-cpu or --mem-per-gpu, delete that line, as "
			   "sbatch refuses it beside --mem");
	return may_clash;
}

static void write_advice(const struct view_context *context, const struct requirement *requirement,
			 const struct advice *advice, bool in_full, struct document *document)
{
	if (!requirement->has_evidence)
		return;
	describe_unsized_kills(requirement, document_add_remark(document, REMARK_ASK_FOR_MORE));
	if (!requirement->heterogeneous && !advice_has_options(advice) &&
	    !advice_is_over_limit(advice))
		return;
	if (advice_is_over_limit(advice)) {
		remark_on_limits(context, requirement, advice, document);
		return;
	}
	remark_on_request(requirement, advice, document);
	if (in_full) {
		remark_on_basis(context, requirement, document);
		remark_on_same_input(context, requirement, advice, document);
		remark_on_memory_form(advice, document);
	}
	struct buffer *const guesses = document_add_remark(document, REMARK_GUESS);

	describe_guesses(advice, guesses);
	describe_unknown_time_limit(requirement, advice, guesses);
	remark_on_limits(context, requirement, advice, document);
}

void remark_on_advice(const struct view_context *context, const struct requirement *requirement,
		      const struct advice *advice, struct document *document)
{
	write_advice(context, requirement, advice, true, document);
}

void remark_on_advice_briefly(const struct view_context *context,
			      const struct requirement *requirement, const struct advice *advice,
			      struct document *document)
{
	write_advice(context, requirement, advice, false, document);
}

/* All three were measured, and neither the job nor its past runs call for a change. */
static bool is_well_sized(const struct row *row)
{
	const struct assessment *const assessment = &row->assessment;
	const struct usage *const usage = &assessment->usage;

	const struct policy *const policy = assessment->policy;
	const amount peak = larger(row->requirement.evidence.worst_peak, usage->peaks.node_memory);

	/* No finding blames the CPUs of a GPU job, nor the memory that a past run held. */
	if ((usable_cpus(assessment) > 1 &&
	     busy_cpus(assessment) < part_of(policy->idle_cpus_below, usable_cpus(assessment))) ||
	    peak >= part_of(policy->tight_memory_from, row->advice.asked.memory) ||
	    part_of(100 + policy->memory_margin, peak) > row->advice.asked.memory)
		return false;
	return shows_whole_need(assessment) && can_be_sized(assessment) &&
	       !memory_is_undersampled(assessment) &&
	       known(usage->cpu_efficiency + usage->node_memory_efficiency +
		     usage->time_efficiency) &&
	       findings_worst(&row->findings) == SEVERITY_NOTE && !has_ignored_fault(assessment) &&
	       !is_one_task_of_many(assessment) && !advice_changes_request(&row->advice) &&
	       !advice_is_capped(&row->advice);
}

/* The advice is the old request, though the job may have left much of it unused. */
static void remark_on_kept_request(const struct view_context *context, const struct row *row,
				   struct document *document)
{
	if (!row->requirement.has_evidence)
		return;
	remark_on_limits(context, &row->requirement, &row->advice, document);
	if (row->requirement.evidence.runs > 1)
		remark_on_basis(context, &row->requirement, document);
	remark_on_same_input(context, &row->requirement, &row->advice, document);
}

static void describe_why_memory_stays(const struct row *row, struct buffer *out)
{
	if (!findings_include(&row->findings, REMARK_SPARE_MEMORY) ||
	    differ(row->advice.next.memory, row->advice.asked.memory))
		return;
	if (row->assessment.job->state)
		describe_doubt(out, row->advice.sizing.memory_doubt, &row->requirement.shape);
	else
		buffer_add(out,
			   "only a job that is known to have completed shows that less would do");
	if (!out->length &&
	    worst_peak(&row->assessment, &row->requirement.shape) >=
		    part_of(row->assessment.policy->lower_memory_below, row->advice.asked.memory))
		buffer_add(out, "with its tasks placed otherwise on the nodes, the job could need "
				"all of its memory");
	if (!out->length && !row->requirement.same_input && !is_one_task_of_many(&row->assessment))
		buffer_add(out,
			   row->requirement.evidence.runs > 1
				   ? "with the margin that its runs call for, the memory would "
				     "save too little"
				   : "one run is too little evidence to ask for much less memory");
}

/* The finding says that CPUs were idle, so a request that keeps them needs a reason, unless
 * the finding gave one. */
static void describe_why_cpus_stay(const struct row *row, struct buffer *out)
{
	const struct evidence *const evidence = &row->requirement.evidence;
	amount needed = 0;

	if (!findings_include(&row->findings, REMARK_IDLE_CPUS) ||
	    !ran_to_its_end(&row->assessment) || !surely_has_idle_cpus(&row->assessment) ||
	    differ(row->advice.next.cpus, row->advice.asked.cpus))
		return;
	for (size_t i = 0; i < evidence->class_count; i++)
		needed = larger(needed, evidence->classes[i].needed_cpus);
	if (row->assessment.usage.gpus > 0)
		buffer_add_item(out, "; ",
				"a GPU may need its CPUs in bursts, so try fewer by hand");
	else if (row->requirement.shape.may_be_one_task && evidence->successes > 1 &&
		 needed >= row->advice.asked.cpus)
		buffer_add_item(out, "; ", "another run kept the CPUs busy");
}

void remark_on_job_advice(const struct view_context *context, const struct row *row,
			  struct document *document)
{
	const struct assessment *const assessment = &row->assessment;

	if (is_well_sized(row)) {
		/* GPUs are not sized, so nothing is said for a request that has them. */
		buffer_printf(document_add_remark(document, REMARK_WELL_SIZED),
			      "the CPUs, memory and time suit the job%s",
			      assessment->usage.gpus > 0 ? "" : ", so keep the request");
		remark_on_basis(context, &row->requirement, document);
		return;
	}
	if (!job_calls_for_advice(row)) {
		describe_fixed_sizes(assessment, document_add_remark(document, REMARK_SCRIPT));
		return;
	}
	describe_whole_node(assessment, &row->advice,
			    document_add_remark(document, REMARK_WHOLE_NODE_MEMORY));
	if (advice_changes_request(&row->advice) || advice_is_over_limit(&row->advice) ||
	    row->advice.sizing.time_is_guess || row->requirement.killed_at_unknown_memory ||
	    row->requirement.killed_at_unknown_time)
		remark_on_advice(context, &row->requirement, &row->advice, document);
	else
		remark_on_kept_request(context, row, document);
	struct buffer *const not_lowered = document_add_remark(document, REMARK_NOT_LOWERED);

	describe_why_memory_stays(row, not_lowered);
	describe_why_cpus_stay(row, not_lowered);
	remark_on_job_script(context, row, document);
	describe_without_exclusive(assessment, document_add_remark(document, REMARK_REAL_RUNS));
	if (is_one_task_of_many(assessment))
		buffer_printf(document_add_remark(document, REMARK_WHOLE_ARRAY),
			      "one task is no ground for less, as its script serves them all; "
			      "'jeff %u' sizes the array",
			      assessment->job->array_id);
}
