#include "script/submission.h"

#include <stdlib.h>
#include <string.h>

#include "base/scan.h"
#include "script/launchers.h"
#include "script/program_sizes.h"
#include "script/shell.h"

const struct submission submission_blank = {
	.least_nodes = UNKNOWN,
	.most_nodes = UNKNOWN,
	.tasks = UNKNOWN,
	.tasks_per_node = UNKNOWN,
	.cpus_per_task = UNKNOWN,
	.memory = UNKNOWN,
	.time = UNKNOWN,
	.least_time = UNKNOWN,
	.sampling_seconds = UNKNOWN,
	.warning_seconds = UNKNOWN,
	.array_throttle = UNKNOWN,
};

/* "4" or "2-8". Lists and sizes such as "1k" stay unknown. */
static void take_nodes(struct submission *submission, const struct sbatch_option *option)
{
	const char *at = option->value + strspn(option->value, "\"'");
	uint32_t least = 0;
	const bool counted = scan_u32(&at, &least);
	uint32_t most = least;
	const bool plain = counted && (!scan_char(&at, '-') || scan_u32(&at, &most)) &&
			   at + strspn(at, "\"'") >= option->end;

	submission->least_nodes = plain ? (amount)least : UNKNOWN;
	submission->most_nodes = plain ? (amount)most : UNKNOWN;
}

static bool value_holds(const struct sbatch_option *option, const char *word)
{
	return memmem(option->value, (size_t)(option->end - option->value), word, strlen(word));
}

/* Many clusters keep no record of GPUs, so this may be the only sign of them. */
static bool asks_for_gpus(const struct sbatch_option *option)
{
	if (option->key == SBATCH_RESOURCES)
		return value_holds(option, "gpu") || value_holds(option, "mps") ||
		       value_holds(option, "shard");
	return option->key == SBATCH_GPUS || option->key == SBATCH_MEMORY_PER_GPU;
}

static amount array_throttle(const struct sbatch_option *option)
{
	const char *at = memchr(option->value, '%', (size_t)(option->end - option->value));
	uint32_t most = 0;

	return at && scan_char(&at, '%') && scan_u32(&at, &most) && most ? most : UNLIMITED;
}

static amount *figure_for(struct submission *submission, enum sbatch_key key)
{
	return key == SBATCH_TASKS	      ? &submission->tasks
	       : key == SBATCH_TASKS_PER_NODE ? &submission->tasks_per_node
	       : key == SBATCH_CPUS_PER_TASK  ? &submission->cpus_per_task
	       : key == SBATCH_TIME	      ? &submission->time
	       : key == SBATCH_LEAST_TIME     ? &submission->least_time
	       : key == SBATCH_SAMPLING	      ? &submission->sampling_seconds
	       : key == SBATCH_SIGNAL	      ? &submission->warning_seconds
					      : NULL;
}

static struct sbatch_option *text_for(struct submission *submission, enum sbatch_key key)
{
	return key == SBATCH_JOB_NAME	   ? &submission->job_name
	       : key == SBATCH_PARTITION   ? &submission->partition
	       : key == SBATCH_CONSTRAINT  ? &submission->constraint
	       : key == SBATCH_NODE_LIST   ? &submission->node_list
	       : key == SBATCH_EXCLUDE	   ? &submission->excluded
	       : key == SBATCH_RESERVATION ? &submission->reservation
	       : key == SBATCH_DEADLINE	   ? &submission->deadline
					   : NULL;
}

__attribute__((nonnull)) static void take_option(struct submission *submission,
						 const struct sbatch_option *option, uint32_t line)
{
	amount *const figure = figure_for(submission, option->key);
	struct sbatch_option *const text = text_for(submission, option->key);

	if (figure)
		*figure = sbatch_option_value(option);
	if (text)
		*text = *option;
	if ((option->key == SBATCH_GPUS && value_holds(option, ":")) ||
	    (option->key == SBATCH_RESOURCES && value_holds(option, "gpu")))
		submission->gpus = *option;
	if (option->key == SBATCH_ARRAY)
		submission->array_throttle = array_throttle(option);
	if (option->key == SBATCH_ARRAY && (line || !submission->array_range.start))
		submission->array_range = *option;
	if (option->key == SBATCH_NODES)
		take_nodes(submission, option);
	if (sbatch_is_memory(option->key)) {
		submission->memory = sbatch_option_value(option);
		submission->memory_per = PER_NODE + (option->key - SBATCH_MEMORY);
	}
	/* --exclusive=user shares the node among that user's jobs, and adds no CPUs. */
	submission->exclusive |= option->key == SBATCH_EXCLUSIVE && option->value == option->end;
	submission->places_tasks |= option->key == SBATCH_PLACEMENT;
	submission->array |= option->key == SBATCH_ARRAY;
	submission->ignores_foreign |= option->key == SBATCH_IGNORE_FOREIGN;
	if (asks_for_gpus(option))
		commands_fix_cpus(&submission->commands, FIXED_BY_GPUS, line);
	/* sbatch refuses --cpus-per-task beside it. */
	if (option->key == SBATCH_RESOURCES && starts_with(option->start, "--t") &&
	    value_holds(option, "cpu"))
		commands_fix_cpus(&submission->commands, FIXED_BY_TRES, line);
}

/* A string that starts with a launcher may be handed to a function that runs it. */
static bool may_run(const char *text, const unsigned char *parts, size_t place)
{
	return parts[place] == SHELL_CODE ||
	       (parts[place] == SHELL_ARGUMENT && place && strchr("\"'/", text[place - 1]));
}

/* `line` is the number of the text's first line, or 0 if its lines have none. */
static void read_commands(struct commands *commands, const char *text, uint32_t line)
{
	unsigned char *const parts = shell_parts(text);
	/* Snakemake's own options size the workflow, and not this job. */
	const bool sizes_count = line || !strstr(text, "snakemake");

	for (size_t i = 0; text[i]; i++) {
		line += line && text[i] == '\n';
		if (parts[i] == SHELL_PROSE || (i && is_letter(text[i - 1])))
			continue;
		if (is_letter(text[i]) && may_run(text, parts, i))
			launchers_read_name(commands, text + i, line);
		if (sizes_count && (is_letter(text[i]) || text[i] == '-' || text[i] == '+'))
			program_sizes_read_name(commands, text, text + i, line);
	}
	free(parts);
}

static bool is_run_by(const char *submit_line, const char *program)
{
	const size_t length = strcspn(submit_line, " ");

	return length >= strlen(program) &&
	       starts_with(submit_line + length - strlen(program), program);
}

/* Slurm stores the words unquoted, so nothing can be told apart after --wrap. */
void submission_read_options(struct submission *submission, const char *submit_line)
{
	struct sbatch_option option = {0};

	if (!submit_line)
		return;
	const char *at = submit_line + strcspn(submit_line, " ");
	/* sacct ends a line that it has cut with a plus. */
	const bool whole = *submit_line && submit_line[strlen(submit_line) - 1] != '+';

	submission->by_sbatch = is_run_by(submit_line, "sbatch");
	submission->scriptless =
		whole && (is_run_by(submit_line, "srun") || is_run_by(submit_line, "salloc"));
	while (sbatch_scan_option(&at, &option)) {
		if (option.key == SBATCH_WRAP) {
			submission->wrapped_command = option.value;
			submission->scriptless = whole && !strstr(option.value, " --mem-per");
			return;
		}
		take_option(submission, &option, 0);
	}
	scan_blanks(&at);
	if (submission->by_sbatch && *at && *at != ':')
		submission->script_words = at;
}

void submission_read_line(struct submission *submission, const char *submit_line)
{
	submission_read_options(submission, submit_line);
	if (submission->wrapped_command)
		read_commands(&submission->commands, submission->wrapped_command, 0);
}

static void read_directive(struct submission *submission, const char *options, uint32_t line)
{
	struct sbatch_option option;

	while (sbatch_scan_option(&options, &option))
		take_option(submission, &option, line);
	scan_blanks(&options);
	submission->heterogeneous |=
		scan_word(&options, "hetjob") || scan_word(&options, "packjob");
}

static bool is_foreign_request(const char *line)
{
	const char *const letters = starts_with(line, "#PBS")	 ? "ltJ"
				    : starts_with(line, "#BSUB") ? "MnWx"
								 : NULL;

	for (const char *at = line; letters && *at && *at != '\n'; at++)
		if (is_blank(at[0]) && at[1] == '-' && at[2] && strchr(letters, at[2]))
			return true;
	return false;
}

/* Unlike its own directives, sbatch reads these even after the first command. */
static void find_foreign_request(struct submission *submission, const char *script)
{
	uint32_t number = 1;

	for (const char *line = script; *line; line += *line == '\n', number++) {
		if (is_foreign_request(line)) {
			submission->foreign_line = number;
			commands_fix_cpus(&submission->commands, FIXED_BY_FOREIGN_DIRECTIVE,
					  number);
			return;
		}
		line += strcspn(line, "\n");
	}
}

void submission_read_script(struct submission *submission, const char *script)
{
	const char *line = script;
	uint32_t number = 1;

	for (; *line && !sbatch_is_command(line); line += *line == '\n', number++) {
		const char *const options = sbatch_directive(line);
		if (options)
			read_directive(submission, options, number);
		line += strcspn(line, "\n");
	}
	if (!submission->ignores_foreign)
		find_foreign_request(submission, script);
	read_commands(&submission->commands, line, number);
}

/* Slurm stores the line after the shell has filled in its variables, so the script tells more. */
void submission_read_steps(struct submission *submission, const struct job *job)
{
	/* A job that srun submitted is its own step, which takes the advice with it. */
	if (submission->commands.launch_tasks ||
	    (job->submit_line && is_run_by(job->submit_line, "srun")))
		return;
	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		const char *const line = step->submit_line;
		if (step->id >= 0 && line && is_run_by(line, "srun"))
			launchers_read_name(&submission->commands,
					    line + strcspn(line, " ") - strlen("srun"), 0);
	}
}
