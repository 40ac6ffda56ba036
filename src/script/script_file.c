#include "script/script_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/scan.h"
#include "script/file_helper.h"
#include "script/workload.h"

/* Slurm's own max_script_size, by default. */
enum { SCRIPT_LIMIT = 4 * 1024 * 1024 };

/* Null if sbatch would run it. Most of these faults cannot be seen in an editor. */
static const char *fault_of(struct buffer *script)
{
	const char *const text = buffer_text(script);

	if (strlen(text) < script->length)
		return "it is not plain text (UTF-16?); save it as UTF-8";
	if (starts_with(text, "\xef\xbb\xbf"))
		return "sbatch refuses its byte-order mark; save it without one";
	if (strstr(text, "\r\n"))
		return "sbatch refuses its DOS line ends; convert it with tr -d '\\r'";
	if (text[strcspn(text, "\r\n")] == '\r')
		return "its lines end with CR alone; convert it with tr '\\r' '\\n'";
	return starts_with(text, "#!") ? NULL : "sbatch wants text whose first line starts with #!";
}

/* Closes the descriptor, which is negative if the file could not be opened. */
static bool read_text(int descriptor, const char *path, struct buffer *script, struct error *error)
{
	enum { BLOCK = 8192 };
	ssize_t got = -1;

	while (descriptor >= 0 && script->length <= SCRIPT_LIMIT &&
	       (got = read(descriptor, buffer_reserve(script, BLOCK), BLOCK)) > 0)
		script->length += (size_t)got;
	if (got < 0)
		error_set(error, STATUS_FAILED, "cannot read the script %s: %s", path,
			  strerror(errno));
	close(descriptor);
	if (got < 0)
		return false;
	if (script->length > SCRIPT_LIMIT)
		return fail(error, "%s is larger than the limit of %d MiB for a script", path,
			    SCRIPT_LIMIT >> 20);
	const char *const fault = fault_of(script);

	return !fault || fail(error, "%s is not a job script: %s", path, fault);
}

bool script_file_read(struct script_file *script, const char *path, struct error *error)
{
	*script = (struct script_file){
		.path = path, .real_path = realpath(path, NULL), .submission = submission_blank};
	if (!read_text(open(path, O_RDONLY | O_CLOEXEC), path, &script->text, error))
		return false;
	submission_read_script(&script->submission, buffer_text(&script->text));
	return true;
}

void script_file_of_text(struct script_file *script, const char *text)
{
	*script = (struct script_file){.submission = submission_blank};
	buffer_add(&script->text, text);
	submission_read_script(&script->submission, buffer_text(&script->text));
}

bool job_may_have_script(const struct job *job)
{
	struct submission line = submission_blank;

	submission_read_line(&line, job->submit_line);
	return job->submit_line ? line.by_sbatch && !line.wrapped_command
				: job_has_step(job, STEP_BATCH);
}

/* Before Slurm stored submit lines, a job's name is the only sign of its script. */
static bool add_path(struct buffer *path, const struct job *job)
{
	if (job->submit_line)
		workload_add_script(path, job);
	else if (job->work_dir && job->name)
		buffer_printf(path, "%s/%s", job->work_dir, job->name);
	return *buffer_text(path) == '/';
}

/* Opening a device may act on it. O_NONBLOCK is for a file that becomes a FIFO after the check. */
static int open_regular_file(const char *path)
{
	struct stat file;

	return stat(path, &file) == 0 && S_ISREG(file.st_mode)
		       ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)
		       : -1;
}

/* Adds nothing unless it is a script. */
static void add_script_text(const char *path, struct buffer *out)
{
	struct error ignored;

	if (!read_text(open_regular_file(path), path, out, &ignored))
		out->length = 0;
}

bool script_file_read_of_job(struct script_file *script, const struct job *job)
{
	struct buffer path = {0};

	*script = (struct script_file){.submission = submission_blank};
	const bool read = add_path(&path, job) &&
			  file_helper_ask(add_script_text, path.bytes, &script->text) &&
			  script->text.length;

	if (read)
		submission_read_script(&script->submission, buffer_text(&script->text));
	buffer_free(&path);
	return read && script_file_has_name_of(script, job);
}

void script_file_add_job_name(struct buffer *out, const struct script_file *script)
{
	if (script->submission.job_name.start)
		sbatch_option_add_text(out, &script->submission.job_name);
	else
		buffer_add(out, basename(script->path));
}

/* sacct ends a name that it has cut with a plus. */
static bool names_match(const char *name, const char *of_job)
{
	const size_t length = strlen(of_job);

	return length && of_job[length - 1] == '+' ? strncmp(name, of_job, length - 1) == 0
						   : strcmp(name, of_job) == 0;
}

bool script_file_has_name_of(const struct script_file *script, const struct job *job)
{
	struct submission line = submission_blank;
	struct buffer name = {0};
	struct buffer path = {0};

	submission_read_line(&line, job->submit_line);
	const bool names_itself = script->submission.job_name.start != NULL;
	/* With no file to compare, a name from sbatch's command line may stand for any script. */
	const bool may_be_file = !script->real_path || !workload_add_script(&path, job) ||
				 names_match(basename(script->path), basename(buffer_text(&path)));

	if (names_itself || script->path)
		script_file_add_job_name(&name, script);
	const bool has = !job->name || names_match(buffer_text(&name), job->name) ||
			 (may_be_file && (line.job_name.start || !names_itself));

	buffer_free(&name);
	buffer_free(&path);
	return has;
}

static void add_real_path(const char *path, struct buffer *out)
{
	char *const real = realpath(path, NULL);

	buffer_add(out, real ? real : "");
	free(real);
}

static bool is_same_file(const char *path, const char *real_path)
{
	struct buffer real = {0};
	const bool same = file_helper_ask(add_real_path, path, &real) &&
			  strcmp(buffer_text(&real), real_path) == 0;

	buffer_free(&real);
	return same;
}

bool script_file_may_have_run(const struct script_file *script, const struct job *job)
{
	struct buffer path = {0};
	const bool told =
		script->real_path && workload_add_script(&path, job) && *buffer_text(&path) == '/';
	const bool may = !told || strcmp(path.bytes, script->real_path) == 0 ||
			 is_same_file(path.bytes, script->real_path);

	buffer_free(&path);
	return may;
}

void script_file_free(struct script_file *script)
{
	buffer_free(&script->text);
	free(script->real_path);
	*script = (struct script_file){0};
}
