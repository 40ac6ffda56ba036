/* What a submit line or a batch script asks for, and what its commands fix. */
#ifndef JEFF_SCRIPT_SUBMISSION_H
#define JEFF_SCRIPT_SUBMISSION_H

#include "script/commands.h"
#include "script/sbatch.h"
#include "slurm/job.h"

struct submission {
	amount least_nodes;
	amount most_nodes;
	amount tasks;
	amount tasks_per_node;
	amount cpus_per_task;
	amount memory;
	enum memory_per memory_per;
	amount time;
	amount least_time;
	amount sampling_seconds;
	/* How long before its limit the job is sent a signal. */
	amount warning_seconds;
	/* How many tasks of its array may run at once; unlimited if --array does not say. */
	amount array_throttle;
	/* These point into the text that was read. The --job-name, if its `start` is set. */
	struct sbatch_option job_name;
	struct sbatch_option partition;
	struct sbatch_option constraint;
	struct sbatch_option node_list;
	struct sbatch_option excluded;
	struct sbatch_option reservation;
	struct sbatch_option deadline;
	/* The option that asks for GPUs, and may name their type. */
	struct sbatch_option gpus;
	/* The same for --array. That of a script stays, since it says which tasks the script
	 * serves. */
	struct sbatch_option array_range;
	/* From a submit line: the script with its arguments, or the command of --wrap. Else null.
	 */
	const char *script_words;
	const char *wrapped_command;
	/* The first line that asks for resources in the words of PBS or LSF, which sbatch obeys
	 * too; or 0. */
	uint32_t foreign_line;
	bool ignores_foreign;
	bool by_sbatch;
	/* The submit line is the whole request: no script can add to it. */
	bool scriptless;
	bool exclusive;
	bool places_tasks;
	bool array;
	bool heterogeneous;
	struct commands commands;
};

extern const struct submission submission_blank;

/* Each adds to what `submission` already holds. The line may be null. */
void submission_read_line(struct submission *submission, const char *submit_line);
/* The same without the commands of --wrap, which cost far more to read. */
void submission_read_options(struct submission *submission, const char *submit_line);
void submission_read_script(struct submission *submission, const char *script);
/* Adds what the submit lines of the job's steps ask for, where its commands do not show srun. */
void submission_read_steps(struct submission *submission, const struct job *job);

#endif
