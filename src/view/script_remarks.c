#include "view/script_remarks.h"

#include "analysis/usage/idleness.h"
#include "analysis/usage/outcome.h"

/* GPUs and MPI need their CPUs for reasons that no edit of one line removes. */
static const char *const cpu_causes[FIXED_BY_COUNT] = {
	[FIXED_BY_SRUN] = "gives srun a size of its own (remove it, or write $SLURM_CPUS_PER_TASK)",
	[FIXED_BY_UNREAD_SRUN] = "gives srun options that jeff cannot read (write them out)",
	[FIXED_BY_THREADS] = "fixes the number of threads (write $SLURM_CPUS_PER_TASK there)",
	[FIXED_BY_ARITHMETIC] = "does arithmetic on their number (change the request by hand)",
	[FIXED_BY_TRES] = "asks for them with --tres-per-task (use --cpus-per-task)",
	[FIXED_BY_FOREIGN_DIRECTIVE] = "is another scheduler's directive (write it as #SBATCH)",
};

static const char *const memory_causes[FIXED_BY_COUNT] = {
	[FIXED_BY_SRUN] = "gives srun memory of its own (remove that option)",
	[FIXED_BY_UNREAD_SRUN] = "gives srun options that jeff cannot read (write them out)",
	[FIXED_BY_HEAP] = "fixes Java's heap (change it with the request, or use "
			  "-XX:MaxRAMPercentage)",
	[FIXED_BY_SIZE] = "fixes a program's memory (change it with the request, or write "
			  "${SLURM_MEM_PER_NODE}M)",
	[FIXED_BY_ARITHMETIC] = "does arithmetic on the job's memory (check its result, and change "
				"the request by hand)",
	[FIXED_BY_FILES_IN_MEMORY] =
		"uses /dev/shm, whose files take memory that Slurm may not measure "
		"(add their size, and change the request by hand)",
};

static void describe(const char *effect, struct fixed fixed, const char *cause, struct buffer *out)
{
	if (!cause)
		return;
	buffer_add_item(out, "; ", effect);
	if (fixed.line)
		buffer_printf(out, ", as line %u %s", fixed.line, cause);
	else
		buffer_printf(out, ", as a command %s", cause);
}

void describe_fixed_sizes(const struct assessment *assessment, struct buffer *out)
{
	const struct commands *const commands = &assessment->submission.commands;
	const char *const memory_cause = memory_causes[commands->memory.by];

	if (ran_out_of_memory(assessment) && commands->memory.by != FIXED_BY_ARITHMETIC &&
	    commands->memory.by != FIXED_BY_FILES_IN_MEMORY)
		describe("more memory may not help", commands->memory, memory_cause, out);
	if (!ran_to_its_end(assessment) || !can_be_sized(assessment))
		return;
	if (has_idle_cpus(assessment) && !site_ignores(assessment, FINDING_IDLE_CPUS))
		describe("the CPUs are kept", commands->cpus, cpu_causes[commands->cpus.by], out);
	if (assessment->usage.node_memory_efficiency < assessment->policy->lower_memory_below &&
	    !site_ignores(assessment, FINDING_SPARE_MEMORY))
		describe("the memory is kept", commands->memory, memory_cause, out);
}

/* Whoever pastes text knows that jeff has nothing else. */
void describe_unseen_script(const struct view_context *context, const struct job *job,
			    const struct advice *advice, struct buffer *out)
{
	const struct request *const next = &advice->next;
	const struct request *const asked = &advice->asked;
	const bool lowers = next->cpus < asked->cpus || next->memory < asked->memory ||
			    next->time < asked->time;

	if (lowers && context->on_site && advice_has_options(advice) && job_may_have_script(job) &&
	    !view_script(context, job))
		buffer_add_item(out, "; ",
				"the script could not be read, so check that it fixes no sizes of "
				"its own, or let --patch SCRIPT do so");
}

uint32_t array_extent_line(const struct view_context *context, const struct job *task)
{
	const struct script_file *const script = task->array_id ? view_script(context, task) : NULL;

	return script ? script->submission.commands.array_extent_line : 0;
}

void describe_array_extent_line(uint32_t line, struct buffer *out)
{
	if (line)
		buffer_printf(out,
			      "under another --array the tasks may do other work, as line %u reads "
			      "the array's size or bounds (write the number there)",
			      line);
}

void remark_on_script(const struct view_context *context, const struct job *job,
		      const char *fixed_sizes, const struct advice *advice,
		      struct document *document)
{
	struct buffer *const text = document_add_remark(document, REMARK_SCRIPT);

	buffer_add(text, fixed_sizes);
	describe_unseen_script(context, job, advice, text);
}

void remark_on_job_script(const struct view_context *context, const struct row *row,
			  struct document *document)
{
	struct buffer fixed_sizes = {0};

	describe_fixed_sizes(&row->assessment, &fixed_sizes);
	remark_on_script(context, row->assessment.job, buffer_text(&fixed_sizes), &row->advice,
			 document);
	buffer_free(&fixed_sizes);
}
