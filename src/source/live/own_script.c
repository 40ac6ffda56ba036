#include "source/live/own_script.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/environment.h"
#include "source/live/processes.h"

static bool find_process(uint64_t pid, struct process *process)
{
	char path[40];
	char line[1024] = {0};

	snprintf(path, sizeof path, "/proc/%ju/stat", (uintmax_t)pid);
	const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0)
		return false;
	const bool found = read(descriptor, line, sizeof line - 1) > 0;
	close(descriptor);
	return found && process_parse(line, process);
}

/* Of jeff's ancestors up to the script, with all that they waited for. */
static amount seconds_up_to(uint32_t script)
{
	struct process process = {.parent = (uint64_t)getpid()};
	amount seconds = 0;

	while (find_process(process.parent, &process)) {
		seconds += process.own_seconds + process.child_seconds;
		if (process.pid == script)
			return seconds;
	}
	return UNKNOWN;
}

static bool has_running_step(const struct job *job)
{
	for (size_t i = 0; i < job->step_count; i++)
		if (JOB_STEP(job, i)->open && !step_spans_job(JOB_STEP(job, i)))
			return true;
	return false;
}

void own_script_update(struct job *job, struct arena *arena)
{
	if (job->id != environment_number("SLURM_JOB_ID"))
		return;
	const int32_t own =
		getenv("SLURM_STEP_ID") ? (int32_t)environment_number("SLURM_STEP_ID") : STEP_BATCH;
	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		if (step->id == own && step->live && step->tasks == 1) {
			const amount seconds = seconds_up_to(environment_number("SLURM_TASK_PID"));
			const amount cpu = larger(step->sampled_cpu.total,
						  round_nearest(seconds * MICROSECONDS));
			job_step_to_change(job, i, arena)->sampled_cpu =
				(struct spread){cpu, cpu, cpu};
			job->at_last_line =
				own == STEP_BATCH && known(seconds) && !has_running_step(job);
		}
	}
}
