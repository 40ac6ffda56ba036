/* Finds sacct's lines among the prompts, greetings and quoting of a saved or pasted text. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/input.h"
#include "base/scan.h"
#include "slurm/units.h"
#include "source/sacct.h"
#include "source/sacct/gaps.h"
#include "source/sacct/layout.h"

/* How many lines one job name may be broken over. */
enum { BROKEN_LINE_LIMIT = 64 };

struct paste {
	struct source source;
	struct paste_options options;
	struct paste_gaps *gaps;
	int descriptor;
	const char *name;
};

struct reading {
	const struct paste *paste;
	struct input input;
	struct layout layout;
	struct assembly assembly;
	struct gaps_seen seen;
	/* The columns are known but not yet how they are divided. */
	bool needs_delimiter;
	bool has_header;
	size_t lines_taken;
	/* A spreadsheet filled every line with this byte, for columns that it made and left empty.
	 */
	char filler;
	/* The start of a line that a newline in a name has broken, and where it began. */
	struct buffer broken;
	size_t broken_at;
	struct buffer copy;
	struct error *error;
};

enum verdict { LINE_TAKEN, LINE_FOREIGN, LINE_SHORT, LINE_REFUSED };

static char *without_mail_quoting(char *line)
{
	for (char *at = line; *at == ' ' || *at == '>'; at++)
		if (*at == '>')
			line = at + 1 + (at[1] == ' ');
	return line;
}

/* Mail in HTML keeps its columns with no-break spaces. */
static void make_spaces_plain(char *line)
{
	char *to = strchr(line, '\xc2');

	for (const char *from = to; from; from++) {
		const bool no_break = from[0] == '\xc2' && from[1] == '\xa0';
		*to++ = (char)(no_break ? ' ' : *from);
		from += no_break;
		if (!*from)
			break;
	}
}

static void cut_filler(char *line, char filler)
{
	for (size_t length = strlen(line); length && line[length - 1] == filler;)
		line[--length] = '\0';
}

/* A spreadsheet that held the whole line in one cell quotes it if it has a comma. */
static char *without_outer_quotes(char *line, const char *delimiter)
{
	char *const last = *line == '"' ? strrchr(line, '"') : NULL;

	if (!last || last == line || last[1] || strchr(line + 1, '"') != last ||
	    !strstr(line, *delimiter ? delimiter : "  "))
		return line;
	*last = '\0';
	return line + 1;
}

static bool take_header(struct reading *reading, char *line)
{
	const size_t length = strlen(line);
	const char last = line[length ? length - 1 : 0];
	const bool filled = (last == ',' || last == ';') && strpbrk(line, "| ");

	reading->copy.length = 0;
	buffer_add(&reading->copy, line);
	if (filled)
		cut_filler(buffer_text(&reading->copy), last);
	else
		buffer_text(&reading->copy);
	if (!layout_from_header(&reading->layout, without_outer_quotes(reading->copy.bytes, "|")))
		return false;
	reading->filler = (char)(filled && *reading->layout.delimiter != last ? last : '\0');
	reading->needs_delimiter = false;
	reading->has_header = true;
	return true;
}

static bool is_value(const char *word, size_t length)
{
	const char *end = word;
	amount value;

	if (span_scan(&end, &value) || size_scan(&end, 1, &value))
		return end == word + length || strchr("nc._+-", *end);
	return length > 3 && *word < 'a' && state_from_text(word, length, false) != STATE_UNKNOWN;
}

/* Tells a damaged line of the table, which must not be passed over, from talk around it. */
static bool looks_like_data(const struct layout *layout, const char *line)
{
	const char separators[] = {' ', '"', *layout->delimiter, '\0'};
	size_t words = 0;
	size_t values = 0;

	for (const char *at = line + strspn(line, separators); *at; at += strspn(at, separators)) {
		const size_t length = strcspn(at, separators);
		words++;
		values += is_value(at, length);
		at += length;
	}
	const bool starts_with_id = layout->columns[0].field == F_JOB_ID && is_digit(*line);
	const char after_id = line[strspn(line, "0123456789_+.batchextern")];
	if (starts_with_id && *layout->delimiter && (after_id == *layout->delimiter || !after_id))
		return true;
	return values > 1 && values * (starts_with_id ? 3 : 2) > words;
}

static enum verdict take_pieces(struct reading *reading)
{
	struct assembly *const assembly = &reading->assembly;

	layout_fill(&reading->layout, &assembly->cells);
	if (!assembly->cells.filled)
		return LINE_FOREIGN;
	if (!assembly_take(assembly)) {
		assembly_fail(assembly, reading->input.name, reading->input.line_number,
			      reading->error);
		return LINE_REFUSED;
	}
	gaps_note_line(&reading->seen, assembly);
	reading->lines_taken++;
	return LINE_TAKEN;
}

static size_t split_copy(struct reading *reading, const char *line)
{
	struct layout *const layout = &reading->layout;

	reading->copy.length = 0;
	buffer_add(&reading->copy, line);
	size_t count = layout_split(layout, buffer_text(&reading->copy));
	/* sacct -p ends each line with the delimiter. */
	if (count > layout->count && !layout->pieces.items[count - 1].length &&
	    (!reading->has_header || count == layout->count + 1))
		layout->pieces.count = --count;
	return count;
}

/* A delimiter inside a name makes too many cells. It is in the column that lets the rest be read.
 */
static enum verdict take_with_surplus(struct reading *reading, const char *line)
{
	struct layout *const layout = &reading->layout;
	const size_t count = split_copy(reading, line);
	const bool commas_clash =
		*layout->delimiter == ',' && (layout->present & fields_with(FIELD_HAS_COMMAS));

	for (size_t pass = 0; pass < 2 && !commas_clash; pass++) {
		for (size_t i = 0; i < layout->count; i++) {
			const enum field field = layout->columns[i].field;
			if (!(fields[field].traits & FIELD_FREE_TEXT) ||
			    (field == F_NAME) != (pass == 0))
				continue;
			layout_join(layout, i, split_copy(reading, line) - layout->count);
			if (take_pieces(reading) == LINE_TAKEN)
				return LINE_TAKEN;
		}
	}
	error_set(reading->error, STATUS_FAILED,
		  "%s, line %zu: %zu cells for %zu columns; a value may hold the delimiter '%s', "
		  "so ask "
		  "for sacct -P",
		  reading->input.name, reading->input.line_number, count, layout->count,
		  layout->delimiter);
	return LINE_REFUSED;
}

static enum verdict take_line(struct reading *reading, const char *line)
{
	const struct layout *const layout = &reading->layout;
	const size_t count = split_copy(reading, line);

	if (count > layout->count)
		return take_with_surplus(reading, line);
	/* A header that ends with the delimiter has a last column that lines need not fill. */
	if (count == layout->count ||
	    (count > 1 && count + 1 == layout->count && layout->ends_open))
		return take_pieces(reading);
	return LINE_SHORT;
}

static bool fail_short(const struct reading *reading, size_t line_number)
{
	const char *const problem =
		*reading->layout.delimiter
			? "too few cells for its columns; the text may be cut short or wrapped"
			: "the columns do not line up; the text may be wrapped or have lost its "
			  "spacing";

	return fail(reading->error, "%s, line %zu: %s, so ask for sacct -P as an attachment",
		    reading->input.name, line_number, problem);
}

static bool continue_broken_line(struct reading *reading, const char *line)
{
	buffer_printf(&reading->broken, "\n%s", line);
	const enum verdict verdict = take_line(reading, buffer_text(&reading->broken));
	if (verdict == LINE_TAKEN)
		reading->broken.length = 0;
	return verdict == LINE_TAKEN ||
	       (verdict == LINE_SHORT &&
		reading->input.line_number - reading->broken_at < BROKEN_LINE_LIMIT) ||
	       fail_short(reading, reading->broken_at);
}

/* The line broke off in a column of users' text, so its rest may be on the next line. */
static bool may_be_broken(const struct layout *layout)
{
	const size_t count = layout->pieces.count;

	return *layout->delimiter && count &&
	       (fields[layout->columns[count - 1].field].traits & FIELD_FREE_TEXT);
}

static bool read_data(struct reading *reading, char *line)
{
	struct layout *const layout = &reading->layout;

	if (reading->needs_delimiter) {
		if (!layout_guess_delimiter(layout, line, reading->paste->options.delimiter))
			return true;
		reading->needs_delimiter = !looks_like_data(layout, line);
		if (reading->needs_delimiter)
			return true;
	}
	const enum verdict verdict = take_line(reading, line);
	if (verdict == LINE_TAKEN || verdict == LINE_FOREIGN || take_header(reading, line) ||
	    !looks_like_data(layout, line))
		return true;
	if (verdict == LINE_REFUSED)
		return false;
	if (!may_be_broken(layout))
		return fail_short(reading, reading->input.line_number);
	buffer_add(&reading->broken, line);
	reading->broken_at = reading->input.line_number;
	return true;
}

static bool read_line(struct reading *reading, char *line)
{
	struct layout *const layout = &reading->layout;

	if (!is_digit(*line) || !*layout->delimiter) {
		if (!*layout->delimiter)
			make_spaces_plain(line);
		line = without_mail_quoting(line);
	}
	if (reading->broken.length)
		return continue_broken_line(reading, line);
	if (reading->filler)
		cut_filler(line, reading->filler);
	line = without_outer_quotes(line, layout->delimiter);
	const char first = line[strspn(line, " \"|")];
	if (!first || (!is_digit(first) && (layout_from_ruler(layout, line) ||
					    (!reading->lines_taken && take_header(reading, line)))))
		return true;
	return !layout->count || read_data(reading, line);
}

static bool read_lines(struct reading *reading)
{
	const char *const name = reading->input.name;
	size_t length;

	for (char *line; !reading->assembly.holding.stopped &&
			 (line = input_line(&reading->input, &length, reading->error));)
		if (!read_line(reading, line))
			return false;
	if (reading->input.failed)
		return false;
	if (reading->broken.length)
		return fail_short(reading, reading->broken_at);
	if (!reading->layout.count)
		return fail(reading->error,
			    "%s has no header of sacct's; if it was made with -n, name its columns "
			    "with "
			    "--sacct-format",
			    name);
	return !reading->needs_delimiter ||
	       fail(reading->error, "no line of %s has the %zu columns of --sacct-format", name,
		    reading->layout.count);
}

static bool read_paste(struct source *source, const struct selection *selection, struct sink *sink,
		       struct error *error)
{
	const struct paste *const paste = (const struct paste *)source;
	const char *const format = paste->options.format;
	struct reading reading = {.paste = paste,
				  .input = {.descriptor = paste->descriptor, .name = paste->name},
				  .needs_delimiter = format != NULL,
				  .error = error};

	if (paste->options.reread)
		lseek(paste->descriptor, 0, SEEK_SET);
	assembly_init(&reading.assembly, selection, sink);
	reading.assembly.pasted = true;
	const bool read = (!format || layout_from_list(&reading.layout, format, error)) &&
			  read_lines(&reading);
	gaps_describe(&reading.seen, &reading.assembly, paste->gaps);
	if (read) {
		assembly_end_job(&reading.assembly);
		holding_flush(&reading.assembly.holding);
	}
	assembly_free(&reading.assembly);
	layout_free(&reading.layout);
	input_free(&reading.input);
	buffer_free(&reading.broken);
	buffer_free(&reading.copy);
	return read;
}

static void close_paste(struct source *source)
{
	close(((struct paste *)source)->descriptor);
	free(source);
}

/* A pipe can be read only once, so its text is put in a file in memory. */
static int rereadable(int descriptor)
{
	char block[64 * 1024];
	ssize_t got;

	if (lseek(descriptor, 0, SEEK_CUR) == 0)
		return descriptor;
	const int copy = memfd_create("paste", MFD_CLOEXEC);
	while ((got = read(descriptor, block, sizeof block)) > 0 &&
	       write_all(copy, block, (size_t)got))
		;
	close(descriptor);
	return got == 0 ? copy : -1;
}

struct source *paste_open(const struct paste_options *options, struct paste_gaps *gaps,
			  struct error *error)
{
	const bool piped = strcmp(options->path, "-") == 0;
	int descriptor = piped ? dup(STDIN_FILENO) : open(options->path, O_RDONLY | O_CLOEXEC);

	if (descriptor >= 0 && options->reread)
		descriptor = rereadable(descriptor);
	if (descriptor < 0) {
		error_set(error, STATUS_FAILED, "cannot read %s: %s", options->path,
			  strerror(errno));
		return NULL;
	}
	struct paste *const paste = alloc_zeroed(1, sizeof *paste);
	*paste = (struct paste){{read_paste, close_paste},
				*options,
				gaps,
				descriptor,
				piped ? "standard input" : options->path};
	return &paste->source;
}
