/* What bears on a job's figures, and is no finding. */

#include <ctype.h>
#include <string.h>

#include "analysis/findings/remarks.h"
#include "analysis/phrase.h"
#include "analysis/usage/idleness.h"
#include "analysis/usage/outcome.h"
#include "analysis/usage/request_form.h"
#include "analysis/usage/steps.h"

void describe_so_far(const struct assessment *assessment, struct buffer *out)
{
	if (assessment->usage.live)
		buffer_add(out, "the job has not ended, and these figures are up to now");
	if (assessment->job->at_last_line)
		buffer_add_item(out, "; ", "any advice takes this for the end of its script");
}

/* Readers of seff search for "User" and "Nodes", so a reason with either is put in plain words. */
static void add_reason(struct buffer *out, const char *reason)
{
	if (!strstr(reason, "User") && !strstr(reason, "Nodes")) {
		buffer_add(out, reason);
		return;
	}
	for (const unsigned char *at = (const unsigned char *)reason; *at; at++) {
		const bool starts_word = (const char *)at > reason && isupper(*at) &&
					 (islower(at[-1]) || (isupper(at[-1]) && islower(at[1])));
		if (starts_word)
			buffer_add_char(out, ' ');
		buffer_add_char(out, (char)(islower(at[1]) ? tolower(*at) : *at));
	}
}

void describe_wait(const struct assessment *assessment, struct buffer *out)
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
	const char *const reason = assessment->job->wait_reason;

	if (!reason)
		return;
	for (size_t i = 0; i < COUNT_OF(meanings); i++) {
		if (strcmp(reason, meanings[i][0]) == 0) {
			buffer_printf(out, "%s (", meanings[i][1]);
			add_reason(out, reason);
			buffer_add_char(out, ')');
			return;
		}
	}
	buffer_add(out, "Slurm gives the reason: ");
	add_reason(out, reason);
}

void describe_missing_memory(const struct assessment *assessment, struct buffer *out)
{
	const struct usage *const usage = &assessment->usage;

	if (usage->memory_of_one_step) {
		buffer_add(out,
			   assessment->job->seff.estimated
				   ? "seff's figure is an estimate, one step's largest task times "
				     "its number of tasks, so real use may be lower or higher"
				   : "seff's figure is for one step, so real use may be higher if "
				     "the job ran others with srun");
		if (ran_to_its_end(assessment))
			buffer_add(out, "; it takes sacct's lines to show that less would do");
		return;
	}
	if (!usage_is_measured(usage) || assessment->job->why_no_usage == NO_USAGE_NOT_PASTED)
		return;
	if (usage->lacks_task_count)
		phrase(out,
		       "the job held at least {size}, but the total needs the number of tasks "
		       "(NTasks)",
		       usage->memory_floor);
	else if (usage->memory_is_ceiling)
		phrase(out,
		       "the figure is the most that it can be, MaxRSS times the number of tasks; "
		       "the job held at least {size}",
		       usage->memory_floor);
	else if (!known(job_nodes(assessment->job)) && known(usage->node_memory_efficiency) &&
		 !can_be_sized(assessment))
		phrase(out, "the script's node held {size} of its {size} ({%})",
		       usage->peaks.node_memory, usage->peaks.node_share,
		       usage->node_memory_efficiency);
	else if (unknown_or_zero(usage->memory_used) &&
		 assessment->job->elapsed < assessment->policy->min_elapsed)
		buffer_add(out, "none is on record; probably the job ended before Slurm took a "
				"sample of its memory");
	else if (usage->sampled_no_memory)
		buffer_add(out,
			   "Slurm's samples showed no memory at all, so they missed the program");
	else if (!known(usage->allocated_memory) && request_may_have_grown(assessment->job))
		phrase(out,
		       "ReqMem is {size}, but the job got more CPUs than it asked for, and perhaps "
		       "more memory with them",
		       assessment->job->requested_memory);
	else if (assessment->job->memory_unscheduled && !known(usage->allocated_memory))
		buffer_add(out, "this cluster does not allocate memory, so there is nothing to "
				"compare the use with");
}

void describe_added_cpus(const struct assessment *assessment, struct buffer *out)
{
	const struct job *const job = assessment->job;

	if (!got_cpus_for_memory(assessment))
		return;
	phrase(out,
	       "the job asked for {n} and was given {n}, since MaxMemPerCPU limits the memory of "
	       "each",
	       cpus_asked_for(assessment), job->allocated.cpus);
	if (known(assessment->site.most_memory_per_cpu))
		phrase(out, " to {size}", assessment->site.most_memory_per_cpu);
	buffer_add(out, "; less memory would free them");
}

void describe_resize(const struct assessment *assessment, struct buffer *out)
{
	if (known(assessment->job->memory_before_cut))
		phrase(out,
		       "its memory was cut from {size} to {size} while it ran; use is compared "
		       "with the latter, though the peak may have come before",
		       assessment->job->memory_before_cut, assessment->job->allocated.memory);
	else if (assessment->job->resized)
		buffer_add(out, "the job changed size; each part counts at its own size, and the "
				"largest is shown");
}

static amount busy_in_step(const struct job *job, const struct step *step)
{
	return step_cpu(job, step) / MICROSECONDS / if_positive(step->elapsed);
}

struct longest_step {
	size_t index;
	amount elapsed;
};

static void keep_if_longer(struct longest_step *longest, size_t index, const struct step *step)
{
	if (unknown_or_above(step->elapsed, longest->elapsed))
		*longest = (struct longest_step){index, step->elapsed};
}

/* Fewer CPUs would slow the step that uses them all, where two jobs would waste none. */
void describe_serial_step(const struct assessment *assessment, struct buffer *out)
{
	const struct job *const job = assessment->job;
	const struct policy *const policy = assessment->policy;
	struct longest_step found_parallel = {NO_STEP, UNKNOWN};
	struct longest_step found_serial = {NO_STEP, UNKNOWN};

	if (unknown_or_below(usable_cpus(assessment), 2) || !can_be_sized(assessment) ||
	    assessment->usage.peaks.steps_at_once > 1 || assessment->usage.gpus > 0 ||
	    policy_ignores(policy, job, FINDING_IDLE_CPUS))
		return;
	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		const amount busy = step_spans_job(step) ? UNKNOWN : busy_in_step(job, step);

		if (busy <= 2 - policy->whole_cpu_from / 100)
			keep_if_longer(&found_serial, i, step);
		else if (busy >= part_of(policy->idle_cpus_below, usable_cpus(assessment)))
			keep_if_longer(&found_parallel, i, step);
	}
	if (unknown_or_at_most(found_serial.elapsed, found_parallel.elapsed))
		return;
	const struct step *const parallel = JOB_STEP(job, found_parallel.index);
	const struct step *const serial = JOB_STEP(job, found_serial.index);

	phrase_add_step(out, parallel);
	phrase(out, " kept {x} of {n} CPUs busy for {span}, but ", busy_in_step(job, parallel),
	       usable_cpus(assessment), parallel->elapsed);
	phrase_add_step(out, serial);
	phrase(out, " used one for {span}; submit ", serial->elapsed);
	phrase_add_step(out, serial);
	buffer_add(out, " as a job of its own with one CPU, and join the two with --dependency");
}
