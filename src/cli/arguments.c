#include "cli/arguments.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "base/environment.h"
#include "base/input.h"
#include "base/scan.h"
#include "select/output_name.h"

struct reading {
	struct arguments *arguments;
	struct options *options;
	struct error *error;
};

/* As job_id.cluster has it: 0 for no name. */
static uint64_t place_cluster(const char *text, size_t length, struct selection *selection)
{
	struct buffer name = {0};

	buffer_add_bytes(&name, text, length);
	make_lower_case(buffer_text(&name));
	const uint64_t place = length ? selection_add_cluster(selection, name.bytes) : 0;

	buffer_free(&name);
	return place;
}

/* sbatch --parsable prints "123;alpha" for a job on another cluster. */
static uint64_t scan_cluster(const char **cursor, struct selection *selection)
{
	if (!scan_char(cursor, ';'))
		return 0;
	const char *const name = *cursor;
	*cursor += strcspn(name, ", \t\n");
	return place_cluster(name, (size_t)(*cursor - name), selection);
}

/* Past either limit the selection will be refused, so there is no need to read on. */
static bool has_room(const struct selection *selection)
{
	return selection->ids.count <= SELECTION_ID_LIMIT &&
	       selection->lists[LIST_CLUSTERS].count <= SELECTION_NAME_LIMIT;
}

static bool is_separator(char byte)
{
	return byte == ',' || byte == '\n' || is_blank(byte);
}

/* All of a list such as "1,2_3 4", or none of it. */
static bool add_id_list(const struct reading *reading, const char *text)
{
	struct selection *const selection = &reading->options->selection;
	struct words *const names = &reading->arguments->names;
	const size_t ids_before = selection->ids.count;
	const size_t names_before = names->count;

	while (*text && has_room(selection)) {
		const char *const start = text;
		const size_t first = selection->ids.count;
		if (is_separator(*text)) {
			text++;
			continue;
		}
		if (!job_id_scan(&text, (uint32_t)names->count, &selection->ids) ||
		    (*text && *text != ';' && !is_separator(*text))) {
			selection->ids.count = ids_before;
			while (names->count > names_before)
				free(names->items[--names->count]);
			return false;
		}
		words_add_bytes(names, start, (size_t)(text - start));
		const uint64_t cluster = scan_cluster(&text, selection);
		for (size_t i = first; i < selection->ids.count; i++)
			selection->ids.items[i].cluster = cluster;
	}
	return names->count > names_before || !has_room(selection);
}

static bool add_file(const struct reading *reading, const char *path)
{
	struct buffer id = {0};
	const bool named = output_name_add_id(&id, reading->options->file_pattern, path) &&
			   add_id_list(reading, buffer_text(&id));

	buffer_free(&id);
	return named;
}

/* A mistyped id must not pass for a file, so the file must exist or be named like a log. */
static bool add_file_of_any_name(const struct reading *reading, const char *path)
{
	const char *const ending = strrchr(path, '.');
	const bool is_file =
		(ending && (strcmp(ending, ".out") == 0 || strcmp(ending, ".err") == 0 ||
			    strcmp(ending, ".log") == 0)) ||
		access(path, F_OK) == 0;
	struct buffer id = {0};
	const bool named = is_file && !reading->options->file_pattern &&
			   output_name_guess_id(&id, path) &&
			   add_id_list(reading, buffer_text(&id));

	buffer_free(&id);
	return named;
}

/* What squeue, sacct and sbatch print around their ids. */
static const char *without_wording(const char *line)
{
	if (scan_word(&line, "Submitted batch job ") || scan_word(&line, "JobIDRaw") ||
	    scan_word(&line, "JobID"))
		return line;
	return line[strspn(line, "- ")] ? line : "";
}

static bool add_standard_input(const struct reading *reading)
{
	struct input input = {.descriptor = STDIN_FILENO, .name = "standard input"};
	const char *const paste = reading->options->sources.paste.path;
	bool valid =
		!paste || strcmp(paste, "-") != 0 ||
		fail_usage(reading->error,
			   "standard input cannot hold both the ids and the text of --from-sacct");
	size_t length;

	for (char *line; valid && has_room(&reading->options->selection) &&
			 (line = input_line(&input, &length, reading->error));) {
		const char *const text = without_wording(trim(line));
		valid = !*text || add_id_list(reading, text) || add_file(reading, text) ||
			fail_usage(reading->error,
				   "standard input, line %zu: '%.100s' is not a job id; give only "
				   "ids, as 'squeue -ho %%i' does, or sacct's table to "
				   "'--from-sacct -'",
				   input.line_number, text);
	}
	input_free(&input);
	return valid && !input.failed;
}

static int compare_ids(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

static void add_directory(const struct reading *reading, const char *path, DIR *directory)
{
	struct words ids = {0};
	struct buffer id = {0};

	for (const struct dirent *entry; (entry = readdir(directory));)
		if (output_name_add_id(&id, reading->options->file_pattern, entry->d_name))
			words_add_buffer(&ids, &id);
	closedir(directory);
	if (ids.count)
		qsort(ids.items, ids.count, sizeof(char *), compare_ids);
	else
		print_diagnostic(
			"no file in '%s' is named like %s; --slurm-format describes other names",
			path,
			reading->options->file_pattern ? reading->options->file_pattern
						       : "slurm-123.out");
	for (size_t i = 0; i < ids.count; i++)
		add_id_list(reading, ids.items[i]);
	words_free(&ids);
}

static bool refuse_argument(const char *text, struct error *error)
{
	if (access(text, F_OK) == 0 || strpbrk(text, "/."))
		return fail_usage(
			error,
			"'%.200s' is not a job id such as 123.batch, or a file named like "
			"slurm-123.out; give a script to --patch, saved output to "
			"--from-sacct, or the pattern of your files to --slurm-format",
			text);
	return fail_usage(
		error,
		"'%.200s' is not a job id such as 123 or 123_4; give a job's name to --name or "
		"a user's to -u, and join an optional value with '=', as in --advise=snakemake",
		text);
}

static bool add_argument(const struct reading *reading, const char *text)
{
	if (add_id_list(reading, text))
		return true;
	reading->arguments->gathered = true;
	if (strcmp(text, "-") == 0)
		return add_standard_input(reading);
	DIR *const directory = opendir(text);
	if (directory) {
		add_directory(reading, text, directory);
		return true;
	}
	if (errno == EACCES && !add_file(reading, text))
		return fail(reading->error, "cannot read '%s': %s", text, strerror(EACCES));
	return add_file(reading, text) || add_file_of_any_name(reading, text) ||
	       refuse_argument(text, reading->error);
}

/* One task of an array has the array's id as its own, and from inside that task it means the task.
 */
static void narrow_own_task(struct job_ids *ids)
{
	const uint32_t own = getenv("SLURM_ARRAY_TASK_ID") ? environment_number("SLURM_JOB_ID") : 0;

	for (size_t i = 0; i < ids->count; i++)
		if (ids->items[i].kind == ID_FAMILY && ids->items[i].number == own)
			ids->items[i].kind = ID_RAW;
}

bool arguments_read(struct arguments *arguments, struct options *options, struct error *error)
{
	const struct reading reading = {arguments, options, error};

	*arguments = (struct arguments){.followed = known(options->wait) || known(options->watch)};
	if (options->file_pattern && !output_name_check_pattern(options->file_pattern, error))
		return false;
	for (size_t i = 0; i < options->jobs.count; i++)
		if (!add_argument(&reading, options->jobs.items[i]))
			return false;
	narrow_own_task(&options->selection.ids);
	return true;
}

void arguments_place_plain_ids(struct selection *selection, const char *cluster)
{
	uint64_t place = 0;

	for (size_t i = 0; i < selection->ids.count; i++) {
		struct job_id *const id = &selection->ids.items[i];

		if (!id->cluster && !cluster)
			selection->terms.flags |= SELECT_ALL_CLUSTERS;
		else if (!id->cluster && !place)
			place = place_cluster(cluster, strlen(cluster), selection);
		id->cluster = id->cluster ? id->cluster : place;
	}
}

void arguments_free(struct arguments *arguments)
{
	words_free(&arguments->names);
}
