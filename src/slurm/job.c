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
	.memory_seconds = UNKNOWN,
	.billing_seconds = UNKNOWN,
	.billing = UNKNOWN,
	.memory_before_cut = UNKNOWN,
	.requested_cpus = UNKNOWN,
	.requested_memory = UNKNOWN,
	.requested_total_memory = UNKNOWN,
	.requested_total_cpus = UNKNOWN,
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
	.present_cpu = UNKNOWN,
	.max_rss_task = UNKNOWN,
	.max_virtual_memory = UNKNOWN,
	.disk_read = UNKNOWN,
	.disk_written = UNKNOWN,
	.energy = UNKNOWN,
	.gpu_use = UNKNOWN,
	.least_gpu_use = UNKNOWN,
	.gpu_memory = UNKNOWN,
};

const struct node_use node_use_blank = {
	.allocated = {1, UNKNOWN, UNKNOWN, UNKNOWN},
	.busy = UNKNOWN,
	.cpu_seconds = UNKNOWN,
	.memory = UNKNOWN,
	.gpu_use = UNKNOWN,
	.gpu_memory = UNKNOWN,
};

amount job_time_limit(amount minutes)
{
	/* Backfill stores a year for a job that has no limit. */
	if (minutes == UINT32_MAX || minutes * MINUTE == 365 * DAY)
		return UNLIMITED;
	return minutes > 0 && minutes < UINT32_MAX - 1 ? minutes * MINUTE : UNKNOWN;
}

/* What follows `prefix` in `text`, up to `end` or to the end of the text. */
static struct rule rule_between(const char *text, const char *prefix, const char *end,
				enum engine engine)
{
	if (!text || !starts_with(text, prefix))
		return (struct rule){0};
	text += strlen(prefix);
	const char *const found = strstr(text, end);

	return (struct rule){text, found ? (size_t)(found - text) : strlen(text), engine};
}

/* "snakejob.RULE.N.sh" with --cluster, and "snakejob_RULE_N" with --slurm. A group of jobs has a
 * UUID in place of N, and is no rule. */
static struct rule rule_of_snakejob(const char *name, size_t length)
{
	if (!starts_with(name, "snakejob.") && !starts_with(name, "snakejob_"))
		return (struct rule){0};
	const char *const rule = name + strlen("snakejob.");
	const char *end = name + length;

	if (end - rule > 3 && starts_with(end - 3, ".sh"))
		end -= 3;
	const char *number = end;

	while (number > rule && is_digit(number[-1]))
		number--;
	if (number == end || number == rule || number[-1] != rule[-1])
		return (struct rule){0};
	return (struct rule){rule, (size_t)(number - 1 - rule), ENGINE_SNAKEMAKE};
}

/* The Slurm plugin names every job of a run by one UUID, which may follow a prefix. */
static bool ends_in_uuid(const char *name)
{
	enum { UUID_LENGTH = 36 };
	const size_t length = strlen(name);

	return length >= UUID_LENGTH &&
	       strspn(name + length - UUID_LENGTH, "0123456789abcdef-") == UUID_LENGTH;
}

static struct rule rule_of_comment(const char *comment, const char *name)
{
	return rule_between(comment, "rule_", "_wildcards_",
			    ends_in_uuid(name) ? ENGINE_SNAKEMAKE_PLUGIN : ENGINE_SNAKEMAKE);
}

/* Where `mark` is among sbatch's own words. After --wrap, they are those of any command. */
static const char *find_before_wrap(const char *line, const char *mark)
{
	const char *const found = strstr(line, mark);
	const char *const wrap = found ? strstr(line, " --wrap") : NULL;

	return wrap && wrap < found ? NULL : found;
}

/* A default Slurm stores no comments. Late releases of Snakemake 7 give none, but name the log's
 * directory by the rule. With --cluster, the script keeps the name that the job would have had. */
static struct rule rule_of_submit_line(const char *line, const char *name)
{
	const char *const apart = find_before_wrap(line, " --comment rule_");
	const char *const comment = apart ? apart : find_before_wrap(line, " --comment=rule_");
	const char *const log = find_before_wrap(line, "slurm_logs/rule_");
	const char *const script = find_before_wrap(line, "/snakejob.");
	struct rule rule = comment ? rule_of_comment(comment + strlen(" --comment "), name)
				   : rule_between(log, "slurm_logs/rule_", "/", ENGINE_SNAKEMAKE);

	if (!rule.length)
		return script ? rule_of_snakejob(script + 1, strcspn(script + 1, " ")) : rule;
	const size_t word = strcspn(rule.text, " ");

	rule.length = word < rule.length ? word : rule.length;
	return rule;
}

bool job_is_from_nextflow(const struct job *job)
{
	return job->name && starts_with(job->name, "nf-");
}

struct rule job_rule(const struct job *job)
{
	const char *const name = job->name ? job->name : "";
	struct rule rule = rule_of_comment(job->comment, name);

	if (!rule.length)
		rule = rule_between(name, "nf-", "_(", ENGINE_NEXTFLOW);
	if (!rule.length)
		rule = rule_of_snakejob(name, strlen(name));
	if (!rule.length && job->submit_line)
		rule = rule_of_submit_line(job->submit_line, name);
	return rule.length ? rule : (struct rule){name, strlen(name), ENGINE_NONE};
}

void job_add_rule(struct buffer *out, const struct job *job)
{
	const struct rule rule = job_rule(job);

	buffer_add_bytes(out, rule.text, rule.length);
}
