#include "slurm/job.h"

#include "base/scan.h"

const struct job job_blank = {
	.array_task = NOT_A_MEMBER,
	.het_offset = NOT_A_MEMBER,
	.ending = {UNKNOWN, UNKNOWN, UNKNOWN},
	.allocated = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
	.uid = UNKNOWN,
	.gid = UNKNOWN,
	.submit = UNKNOWN,
	.eligible = UNKNOWN,
	.start = UNKNOWN,
	.end = UNKNOWN,
	.elapsed = UNKNOWN,
	.suspended = UNKNOWN,
	.time_limit = UNKNOWN,
	.cpu_seconds = UNKNOWN,
	.gpu_seconds = UNKNOWN,
	.requested_cpus = UNKNOWN,
	.requested_memory = UNKNOWN,
	.requested_total_memory = UNKNOWN,
	.energy = UNKNOWN,
	.user_cpu = UNKNOWN,
	.system_cpu = UNKNOWN,
	.counted_cpu = UNKNOWN,
};

const struct step step_blank = {
	.id = STEP_UNNAMED,
	.het_component = NOT_A_MEMBER,
	.ending = {UNKNOWN, UNKNOWN, UNKNOWN},
	.allocated = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
	.tasks = UNKNOWN,
	.start = UNKNOWN,
	.end = UNKNOWN,
	.elapsed = UNKNOWN,
	.user_cpu = UNKNOWN,
	.system_cpu = UNKNOWN,
	.counted_cpu = UNKNOWN,
	.sampled_cpu = {UNKNOWN, UNKNOWN, UNKNOWN},
	.memory = {UNKNOWN, UNKNOWN, UNKNOWN},
	.mean_memory = UNKNOWN,
	.present_memory = UNKNOWN,
	.max_rss_task = UNKNOWN,
	.max_virtual_memory = UNKNOWN,
	.disk_read = UNKNOWN,
	.disk_written = UNKNOWN,
	.energy = UNKNOWN,
	.gpu_use = UNKNOWN,
	.gpu_memory = UNKNOWN,
};

const struct node_use node_use_blank = {
	.allocated = {1, UNKNOWN, UNKNOWN, UNKNOWN},
	.busy = UNKNOWN,
	.memory = UNKNOWN,
	.gpu_use = UNKNOWN,
	.gpu_memory = UNKNOWN,
};

const struct step *job_find_step(const struct job *job, int32_t id)
{
	for (size_t i = 0; i < job->step_count; i++)
		if (job->steps[i].id == id)
			return &job->steps[i];
	return NULL;
}

void job_close_steps(struct job *job)
{
	if (!known(job->end))
		return;
	for (size_t i = 0; i < job->step_count; i++) {
		struct step *const step = &job->steps[i];
		if (step->open) {
			step->state = job->state;
			step->end = job->end;
			step->elapsed = not_negative(job->end - step->start);
		}
	}
}

amount job_time_limit(amount minutes)
{
	/* Backfill stores a year for a job that has no limit. */
	if (minutes == UINT32_MAX || minutes * MINUTE == 365 * DAY)
		return UNLIMITED;
	return minutes > 0 && minutes < UINT32_MAX - 1 ? minutes * MINUTE : UNKNOWN;
}

/* Adds `text` up to the first `end`, or all of it. */
static void add_until(struct buffer *out, const char *text, const char *end)
{
	const char *const found = strstr(text, end);

	buffer_add_bytes(out, text, found ? (size_t)(found - text) : strlen(text));
}

/* Snakemake comments "rule_NAME[_wildcards_...]"; Nextflow names a task "nf-PROCESS[_(TAG)]". */
void job_add_rule(struct buffer *out, const struct job *job)
{
	if (job->comment && starts_with(job->comment, "rule_") && job->comment[strlen("rule_")])
		add_until(out, job->comment + strlen("rule_"), "_wildcards_");
	else if (job->name && starts_with(job->name, "nf-") && job->name[strlen("nf-")])
		add_until(out, job->name + strlen("nf-"), "_(");
	else if (job->name)
		buffer_add(out, job->name);
}
