#include "view/verdict.h"

#include "analysis/phrase.h"
#include "analysis/usage/outcome.h"
#include "analysis/usage/session.h"
#include "analysis/usage/steps.h"

void describe_unsized_kills(const struct requirement *requirement, struct buffer *out)
{
	if (requirement->killed_at_unknown_memory) {
		buffer_add(out, "memory, with --mem or --mem-per-cpu; double ");
		if (requirement->killed_total_memory > 0)
			phrase(out, "the {size} that it had in all",
			       requirement->killed_total_memory);
		else
			buffer_add(out, "what it asked for, which is not known here");
	}
	if (requirement->killed_at_unknown_time)
		buffer_add_item(out, "; and ",
				"time, with --time; double its limit, which is not known here");
}

void describe_kept_time_limit(const struct requirement *requirement, const struct advice *advice,
			      struct buffer *out)
{
	if (advice->next.time > advice->asked.time)
		return;
	if (requirement->excuses.all_sat_idle)
		buffer_add_item(out, "; ",
				"the time is not raised, as the interactive session seems to have "
				"sat idle until its limit");
	else if (requirement->excuses.any_timed_out &&
		 (requirement->excuses.of_all & FINDING_BIT(FINDING_TIMEOUT)))
		buffer_add_item(out, "; ",
				"the time is not raised, as this site expects such a job to end at "
				"its limit");
}

static void list_missing_figures(const struct assessment *assessment, struct buffer *out)
{
	const struct job *const job = assessment->job;
	const struct usage *const usage = &assessment->usage;
	const bool unplaced = !known(usage->node_memory_efficiency);
	const struct {
		bool missing;
		const char *name;
	} figures[] = {
		{!job->state, "how the job ended"},
		{!known(job->elapsed), "the run time"},
		{!known(job->time_limit), "the time limit"},
		{!known(job->allocated.cpus), "the number of CPUs"},
		{!known(usage->total_cpu), "the CPU time used"},
		{unplaced && !known(job_nodes(job)), "the number of nodes"},
		{!known(usage->allocated_memory) && !known(job->requested_memory),
		 "the memory asked for"},
		{!known(usage->memory_used),
		 usage->lacks_task_count ? "the number of tasks" : "the memory used"},
		{known(usage->memory_used) && !known(usage->peaks.memory), "when each step ran"},
	};

	for (size_t i = 0; i < COUNT_OF(figures); i++)
		if (figures[i].missing)
			buffer_add_item(out, ", ", figures[i].name);
}

void describe_unjudged(const struct assessment *assessment, struct buffer *out)
{
	struct buffer missing = {0};

	if (assessment->job->started && has_ended(assessment->job))
		list_missing_figures(assessment, &missing);
	if (missing.length)
		buffer_printf(out, "Not all of the request can be judged, as we do not know %s.",
			      buffer_text(&missing));
	buffer_free(&missing);
}

const char *verdict_without_advice(const struct row *row)
{
	const struct assessment *const assessment = &row->assessment;
	const struct usage *const usage = &assessment->usage;

	if (findings_include(&row->findings, REMARK_RUNAWAY))
		return "The record does not show how the job ended or what it used, so it is no "
		       "ground for a change. The job's output should tell whether it finished.";
	if (!assessment->job->started || !has_ended(assessment->job))
		return "There is no verdict on a request until the job has run and ended.";
	if (needed_more_memory(assessment) || findings_include(&row->findings, REMARK_TIGHT_MEMORY))
		return "More memory would be safer, though this run does not show how much.";
	if (sat_idle_until_limit(assessment))
		return "A longer limit would not help an idle session. Ask for the time that you "
		       "will "
		       "spend at it, and end it when you are done, so that others can have its "
		       "place.";
	if (hit_time_limit(assessment) && site_ignores(assessment, FINDING_TIMEOUT))
		return "This site expects such a job to end at its time limit. If its work was not "
		       "done, "
		       "it needs another run or more time.";
	if (hit_time_limit(assessment) || findings_include(&row->findings, REMARK_TIGHT_TIME))
		return "More time would be safer, though this run does not show how much.";
	if (assessment->job->state && !ran_to_its_end(assessment))
		return "This run did not succeed, so it does not show what the job needs.";
	if (has_ignored_fault(assessment) && findings_worst(&row->findings) == SEVERITY_NOTE)
		return "This site's policy asks for no change to the request.";
	if (!assessment->job->state || is_incomplete(assessment) ||
	    findings_worst(&row->findings) != SEVERITY_NOTE ||
	    !known(usage->cpu_efficiency + usage->node_memory_efficiency + usage->time_efficiency))
		return "There is too little to go by for a new request.";
	if (!can_be_sized(assessment) && advice_changes_request(&row->advice))
		return "One run this short says little about the request. Judge it by a run of "
		       "full size, or have jeff --advise make a cautious cut.";
	return "Keep the request as it is for now: this run does not show that another would be "
	       "safe.";
}
