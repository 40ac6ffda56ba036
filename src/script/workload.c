#include "script/workload.h"

#include <string.h>

#include "base/scan.h"
#include "base/words.h"
#include "script/submission.h"

enum { REPEATED_ARRAYS = 64 };

/* What Slurm calls a job that has no script of its own and was given no name. */
static bool is_default_name(const char *name)
{
	static const char *const names[] = {"wrap", "sbatch",	   "interactive", "allocation",
					    "bash", "sh",	   "zsh",	  "csh",
					    "tcsh", "python",	   "python3",	  "Rscript",
					    "java", "singularity", "apptainer"};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (strcmp(name, names[i]) == 0)
			return true;
	return false;
}

static struct submission submission_of(const struct job *job)
{
	struct submission submission = submission_blank;

	submission_read_options(&submission, job->submit_line);
	return submission;
}

/* The "1" of "2>&1" is no command, and these others only tidy up. */
static bool does_work(const char *command)
{
	static const char *const chores[] = {"echo ", "date", "touch ", "rm ", "mv ",
					     "exit",  "wait", "true",	">"};

	for (size_t i = 0; i < COUNT_OF(chores); i++)
		if (starts_with(command, chores[i]))
			return false;
	return !is_digit(*command);
}

/* Words that come before the program's own name. */
static bool is_wrapper(const char *word)
{
	static const char *const wrappers[] = {"srun",	      "mpirun",	   "time", "env", "conda",
					       "singularity", "apptainer", "run",  "exec"};

	for (size_t i = 0; i < COUNT_OF(wrappers); i++)
		if (strcmp(word, wrappers[i]) == 0)
			return true;
	return strchr(word, '=') || is_digit(*word) || strstr(word, ".sif");
}

/* The program of the last command and its first argument, as in "bwa mem" or "python fit.py". What
 * follows is usually the input. */
static void add_program(struct buffer *out, const char *commands)
{
	struct words parts = {0};
	struct words words = {0};

	words_split(&parts, commands, ";&\n");
	for (size_t i = parts.count; i-- && !words.count;)
		if (does_work(parts.items[i]))
			words_split(&words, parts.items[i], " ");
	for (size_t i = 0, added = 0; i < words.count && added < 2; i++) {
		if (*words.items[i] == '-')
			continue;
		buffer_printf(out, " %s", words.items[i]);
		added += !is_wrapper(words.items[i]);
	}
	words_free(&words);
	words_free(&parts);
}

bool workload_add_name(struct buffer *out, const struct job *job)
{
	const size_t start = out->length;

	job_add_rule(out, job);
	if (!is_default_name(buffer_text(out) + start))
		return out->length > start;
	const char *const commands = submission_of(job).wrapped_command;

	if (commands)
		add_program(out, commands);
	else
		out->length = start;
	return commands != NULL;
}

bool workload_add_script(struct buffer *out, const struct job *job)
{
	const char *path = submission_of(job).script_words;

	if (!path)
		return false;
	if (*path != '/' && job->work_dir)
		buffer_printf(out, "%s/", job->work_dir);
	scan_word(&path, "./");
	buffer_add_bytes(out, path, strcspn(path, " "));
	return true;
}

/* Nextflow submits each task from a directory of its own, two levels below that of the pipeline. */
static bool add_directory(struct buffer *out, const struct job *job)
{
	const char *end = job->work_dir ? job->work_dir + strlen(job->work_dir) : NULL;

	for (int level = 0; end && job_is_from_nextflow(job) && level < 2; level++)
		end = memrchr(job->work_dir, '/', (size_t)(end - job->work_dir));
	if (end)
		buffer_add_bytes(out, job->work_dir, (size_t)(end - job->work_dir));
	return end != NULL;
}

void workload_identify(struct workload_identity *workload, const struct job *job)
{
	*workload = (struct workload_identity){.job = job};
	workload->has_name = workload_add_name(&workload->name, job);
	workload->has_directory = add_directory(&workload->directory, job);
	workload->has_script = workload_add_script(&workload->script, job);
}

static bool texts_differ(const char *a, const char *b)
{
	return a && b && strcmp(a, b) != 0;
}

static bool same_bytes(const struct buffer *a, const struct buffer *b)
{
	return a->length == b->length && (!a->length || memcmp(a->bytes, b->bytes, a->length) == 0);
}

bool same_workload(const struct workload_identity *a, const struct workload_identity *b)
{
	const bool directories_told = a->has_directory && b->has_directory;

	if (!a->has_name || !b->has_name || !same_bytes(&a->name, &b->name))
		return false;
	const bool same_place = (directories_told && same_bytes(&a->directory, &b->directory)) ||
				(a->has_script && b->has_script ? same_bytes(&a->script, &b->script)
								: !directories_told);

	return same_place && !texts_differ(a->job->user, b->job->user) &&
	       !texts_differ(a->job->cluster, b->job->cluster);
}

void workload_identity_free(struct workload_identity *workload)
{
	buffer_free(&workload->name);
	buffer_free(&workload->directory);
	buffer_free(&workload->script);
}

void workload_add_places(struct buffer places[WORKLOAD_PLACE_COUNT], const struct job *job)
{
	const bool has_directory = add_directory(&places[0], job);

	/* Jobs that tell neither have that in common. */
	if (!workload_add_script(&places[1], job) && !has_directory)
		buffer_add_char(&places[0], '?');
}

static void add_owner_and_name(struct buffer *out, const struct job *job)
{
	if (workload_add_name(out, job) && job->user) {
		buffer_add_char(out, '\n');
		buffer_add(out, job->user);
	}
}

uint64_t task_mark(const struct job *job)
{
	const uint64_t parts[] = {job->array_id, job->array_task,
				  (uint64_t)or_else(job->submit, 0)};
	uint64_t mark = 0;

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		mark = (mark + parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
		mark ^= mark >> 29;
	}
	return mark;
}

static void add_task(struct workload_set *set, const struct job *job)
{
	struct numbers *const arrays = &set->arrays;

	set->task_marks += task_mark(job);
	if (arrays->count && arrays->items[arrays->count - 1] == job->array_id)
		return;
	/* The tasks of several arrays may come in turns, and their repeats must not pile up. */
	if (arrays->count >= 2 * set->distinct_arrays + REPEATED_ARRAYS) {
		numbers_sort(arrays);
		set->distinct_arrays = arrays->count;
	}
	numbers_add(arrays, job->array_id);
}

void workload_set_add(struct workload_set *set, const struct job *job)
{
	struct buffer name = {0};

	if (job->array_id && !set->mixed)
		add_task(set, job);
	if (!set->jobs++) {
		add_owner_and_name(&set->name, job);
		set->family = job_family_id(job);
		return;
	}
	/* The tasks of an array and the runs of a job share a script, whatever they are called. */
	if (set->mixed || (set->family && set->family == job_family_id(job)))
		return;
	set->family = 0;
	add_owner_and_name(&name, job);
	set->mixed = !name.length || strcmp(buffer_text(&name), buffer_text(&set->name)) != 0;
	buffer_free(&name);
}

void workload_set_free(struct workload_set *set)
{
	buffer_free(&set->name);
	numbers_free(&set->arrays);
	*set = (struct workload_set){0};
}
