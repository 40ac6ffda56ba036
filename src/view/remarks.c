#include "view/remarks.h"

#include "analysis/phrase.h"
#include "analysis/steps.h"
#include "analysis/symptoms.h"
#include "base/text.h"
#include "view/tones.h"

static void say_line(struct remarks *remarks, const char *label, const char *text, enum tone tone)
{
	output_begin_tone(remarks->output, remarks->out, tone);
	buffer_printf(remarks->out, "%s:", label);
	output_end_tone(remarks->output, remarks->out, tone);
	buffer_add_char(remarks->out, ' ');
	text_add_visible(remarks->out, text);
	buffer_add_char(remarks->out, '\n');
}

struct remarks remarks_as_lines(const struct output *output, struct buffer *out)
{
	return (struct remarks){.say = say_line, .output = output, .out = out};
}

void remarks_say(struct remarks *remarks, const char *label, enum tone tone)
{
	if (remarks->text.length)
		remarks->say(remarks, label, buffer_text(&remarks->text), tone);
	remarks->text.length = 0;
}

static void describe_wait(const char *reason, struct buffer *out)
{
	static const char *const meanings[][2] = {
		{"Priority", "jobs of higher priority are ahead of it"},
		{"Resources", "it is next, and waits for nodes to come free"},
		{"Dependency", "a job that it depends on has not ended"},
		{"DependencyNeverSatisfied",
		 "a job that it depends on failed, so it will never start"},
		{"JobHeldUser", "its owner has held it; 'scontrol release' lets it go"},
		{"JobHeldAdmin", "an administrator has held it"},
		{"BeginTime", "its earliest start time has not come"},
		{"JobArrayTaskLimit", "the array already runs as many tasks as its % allows"},
		{"PartitionTimeLimit", "it asks for more time than the partition allows"},
		{"None", "the scheduler has yet to look at it"},
	};

	for (size_t i = 0; i < COUNT_OF(meanings); i++) {
		if (strcmp(reason, meanings[i][0]) == 0) {
			buffer_printf(out, "%s (%s)", meanings[i][1], reason);
			return;
		}
	}
	buffer_printf(out, "Slurm gives the reason %s", reason);
}

static void describe_gpus(const struct usage *usage, struct buffer *out)
{
	phrase(out, "{n} allocated", usage->gpus);
	if (known(usage->gpu_efficiency))
		phrase(out, ", {%} mean use", usage->gpu_efficiency);
	if (known(usage->gpu_peak))
		phrase(out, ", {%} peak use each (the highest sample, not a mean)",
		       usage->gpu_peak);
	if (usage->gpu_memory > 0)
		phrase(out, ", {size} peak memory", usage->gpu_memory);
	if (!known(usage->gpu_efficiency) && !known(usage->gpu_peak))
		buffer_add(out, "; use was not recorded");
}

static void describe_missing_memory(const struct assessment *assessment, struct buffer *out)
{
	const struct usage *const usage = &assessment->usage;

	if (!usage_is_measured(usage) || assessment->job->gap == GAP_NOT_PASTED)
		return;
	if (usage->lacks_task_count)
		phrase(out,
		       "the largest task held {size}, but the total needs the number of tasks "
		       "(NTasks)",
		       usage->max_rss);
	else if (!(usage->memory_used > 0) &&
		 assessment->job->elapsed < assessment->policy->min_elapsed)
		buffer_add(out, "the job ended before Slurm took a sample of its memory");
	else if (usage->memory_used == 0)
		buffer_add(out,
			   "Slurm's samples showed no memory at all, so they missed the program");
	else if (assessment->job->memory_unscheduled && !known(usage->allocated_memory))
		buffer_add(out, "this cluster does not allocate memory, so there is nothing to "
				"compare the use with");
}

void remarks_on_job(struct remarks *remarks, const struct assessment *assessment)
{
	const struct job *const job = assessment->job;
	uint32_t set = assessment->findings;

	if (assessment->usage.live)
		buffer_add(&remarks->text,
			   "the job has not ended, and these figures are up to now");
	remarks_say(remarks, "So far", TONE_BUSY);
	if (job->wait_reason)
		describe_wait(job->wait_reason, &remarks->text);
	remarks_say(remarks, "Waiting", TONE_BUSY);
	for (const struct finding *finding; (finding = findings_next(&set));) {
		finding->describe(assessment, &remarks->text);
		remarks_say(remarks, finding->label, tone_of_gravity(finding->gravity));
	}
	describe_missing_memory(assessment, &remarks->text);
	remarks_say(remarks, "About memory", TONE_PLAIN);
	if (job->resized)
		buffer_add(&remarks->text, "the job changed size; each part counts at its own "
					   "size, and the largest is shown");
	remarks_say(remarks, "Resized", TONE_PLAIN);
	if (assessment->usage.gpus > 0)
		describe_gpus(&assessment->usage, &remarks->text);
	remarks_say(remarks, "GPUs", TONE_PLAIN);
}

static bool has_sizing_finding(uint32_t set)
{
	for (const struct finding *finding; (finding = findings_next(&set));)
		if (finding->gravity != GRAVITY_NOTE)
			return true;
	return false;
}

bool remarks_call_for_advice(const struct row *row)
{
	const struct assessment *const assessment = &row->assessment;
	const struct advice *const advice = &row->advice;
	const bool whole_node = is_exclusive(assessment) || asked_all_memory(assessment);

	if (!row->demand.grounded)
		return false;
	if (advice->memory_capped || advice->time_capped || row->demand.memory_is_guess)
		return true;
	if (whole_node && advice->next.memory < advice->asked.memory)
		return true;
	return has_sizing_finding(assessment->findings) &&
	       (advice_changes_request(advice) ||
		((whole_node || assessment->job->array_id) && ran_to_its_end(assessment)));
}

static void describe_request(const struct demand *demand, const struct advice *advice,
			     struct buffer *out)
{
	const struct request *const next = &advice->next;

	if (!demand->heterogeneous) {
		advice_add_options(out, advice);
		return;
	}
	phrase(out, "for this component, {n} CPU{s}", next->cpus);
	if (known(next->memory))
		phrase(out, ", {size} per node", next->memory);
	if (isfinite(next->time))
		phrase(out, " and {span}", next->time);
}

static void describe_guesses(const struct demand *demand, const struct advice *advice,
			     struct buffer *out)
{
	const bool more_memory =
		demand->memory_is_guess && advice->next.memory > advice->asked.memory;
	const bool more_time = demand->time_is_guess && !(advice->next.time <= advice->asked.time);

	if (more_memory || more_time)
		buffer_printf(
			out,
			"a run that is cut short does not show what it needs, so the %s a guess",
			!more_time     ? "memory is"
			: !more_memory ? "time is"
				       : "memory and time are each");
}

static void describe_caps(const struct demand *demand, const struct advice *advice,
			  struct buffer *out)
{
	if (advice->memory_capped || (demand->memory_is_guess && demand->all_node_memory))
		buffer_add(out, "no node there has more memory to give, so try another partition "
				"or more nodes");
	if (advice->time_capped)
		buffer_add_item(out, "; ",
				"the partition allows no more time, so try another, or restart "
				"from checkpoints");
}

static void describe_without_exclusive(const struct assessment *assessment, struct buffer *out)
{
	const struct usage *const usage = &assessment->usage;
	const amount nodes = job_nodes(assessment->job);

	if (!is_exclusive(assessment) || !ran_to_its_end(assessment) ||
	    !has_idle_cpus(assessment) || memory_is_undersampled(assessment) ||
	    !known(usage->peaks.node_memory))
		return;
	phrase(out, "the job had whole nodes; without --exclusive, ask for {n} CPU{s} and ",
	       larger(needed_cpus(assessment), usage->tasks));
	advice_add_option(out, SBATCH_MEMORY,
			  typable_size(usage->peaks.node_memory * assessment->policy->headroom));
	buffer_add(out, nodes > 1 ? ", with the same tasks on each node" : "");
}

void remarks_on_advice(struct remarks *remarks, const struct demand *demand,
		       const struct advice *advice, const struct assessment *job)
{
	struct buffer *const text = &remarks->text;
	const bool one_task_of_many = job && job->job->array_id && !job->policy->whole_arrays;

	if (!demand->grounded)
		return;
	if (!job || advice_changes_request(advice)) {
		describe_request(demand, advice, text);
		remarks_say(remarks, "Next time", TONE_HEADING);
		if (advice->memory_per == PER_UNKNOWN && known(advice->options[SBATCH_MEMORY]))
			buffer_add(text, "replace the script's memory line with that --mem, since "
					 "sbatch refuses two forms at once");
		remarks_say(remarks, "Memory line", TONE_PLAIN);
		describe_guesses(demand, advice, text);
		remarks_say(remarks, "Guess", TONE_PLAIN);
	}
	describe_caps(demand, advice, text);
	remarks_say(remarks, "Limit", TONE_PLAIN);
	if (job)
		describe_without_exclusive(job, text);
	remarks_say(remarks, "Real runs", TONE_HEADING);
	if (one_task_of_many)
		buffer_printf(
			text,
			"one script serves every task, so 'jeff %u' gives the request for them all",
			job->job->array_id);
	remarks_say(remarks, "Whole array", TONE_PLAIN);
}

void remarks_free(struct remarks *remarks)
{
	buffer_free(&remarks->text);
}
