#include "source/paste/tables.h"

#include "base/scan.h"
#include "source/paste/header.h"
#include "source/paste/last_cell.h"
#include "source/paste/other_forms.h"
#include "source/paste/prose.h"
#include "source/paste/quoting.h"
#include "source/paste/realign.h"
#include "source/paste/split_cells.h"

/* How many lines one job name or submit line may be broken over. */
enum { BROKEN_LINE_LIMIT = 256 };

enum stage {
	BEFORE_TABLE,
	/* --sacct-format has named the columns, but no line has yet shown how they are divided. */
	BEFORE_DELIMITER,
	IN_TABLE,
	IN_SQUEUE_TABLE,
};

struct reading {
	struct input *input;
	const char *delimiter_hint;
	struct assembly *assembly;
	struct columns_seen *seen;
	struct error *error;
	enum stage stage;
	struct layout layout;
	char filler;
	/* FIELD_BIT()s that sacct fills on every line. */
	uint64_t never_blank;
	/* The start of a line that a newline in a name has broken, and where it began. */
	struct buffer broken;
	size_t broken_at;
	/* The current line, which splitting and filling may change. */
	struct buffer copy;
	/* The same without its markup. */
	struct buffer plain;
	/* Other text has come since the last row, so the table may have ended. */
	bool interrupted;
	/* For realign_cells(). */
	struct buffer room;
	/* The last row had lost its spacing, so the next is likely to have. */
	bool collapsed;
	/* For mark_broken_last_cell(). */
	char last_unit;
	/* The first line under a header that was passed over as prose. */
	size_t passed_over_at;
	struct other_forms forms;
	/* --sacct-format was given, so no pasted command names the columns. */
	bool format_given;
};

enum verdict { LINE_TAKEN, LINE_SHORT, LINE_LONG, LINE_BLANK, LINE_BAD_CELL, LINE_AMBIGUOUS };

static char *copy_of(struct reading *reading, const char *line)
{
	const size_t length = strlen(line);

	reading->copy.length = 0;
	/* With room for the "+" of a last cell that is cut off. */
	char *const copy = memcpy(buffer_reserve(&reading->copy, length + 2), line, length + 1);
	reading->copy.length = length;
	return copy;
}

static bool take_header(struct reading *reading, const char *line)
{
	char *const copy = copy_of(reading, line);

	remove_markup(copy);
	const char filler = filler_of(copy);
	cut_filler(copy, filler);
	make_spaces_plain(copy);
	const char *const bare = without_outer_quotes(copy, strchr(copy, '|') ? "|" : "");
	if (is_header_of_squeue(bare) || !layout_from_header(&reading->layout, bare))
		return false;
	/* A header that is only repeated, as on a new page, may stand among a job's steps. */
	if (reading->layout.present != reading->assembly->cells.present)
		assembly_end_job(reading->assembly);
	reading->filler = filler;
	reading->last_unit = '\0';
	reading->interrupted = false;
	reading->stage = IN_TABLE;
	return true;
}

static enum verdict take_pieces(struct reading *reading)
{
	struct assembly *const assembly = reading->assembly;
	const uint64_t expected = reading->layout.present & reading->never_blank;
	const uint64_t ids = expected & FIELD_IDS;
	const uint64_t others = expected & ~FIELD_IDS;

	mark_broken_last_cell(&reading->layout, &reading->copy, reading->input->unterminated,
			      &reading->last_unit);
	layout_fill(&reading->layout, &assembly->cells);
	const uint64_t filled = assembly->cells.filled;
	if (!filled || (ids && !(filled & ids)) ||
	    (others && !(filled & (ids ? ~FIELD_IDS : others))))
		return LINE_BLANK;
	if (!assembly_take(assembly))
		return LINE_BAD_CELL;
	columns_seen_note(reading->seen, assembly);
	reading->interrupted = false;
	return LINE_TAKEN;
}

static enum verdict take_line(struct reading *reading, const char *line)
{
	struct layout *const layout = &reading->layout;
	char *const copy = copy_of(reading, line);
	const size_t count = layout_split(layout, copy);

	if (layout->out_of_line)
		return LINE_SHORT;
	if (count > layout->count && !rejoin_split_cells(layout, copy))
		return LINE_LONG;
	/* A header that ends with the delimiter has a last column that lines need not fill. */
	if (count + (count > 1 && layout->ends_open) < layout->count)
		return LINE_SHORT;
	return take_pieces(reading);
}

static enum verdict take_realigned(struct reading *reading, const char *line)
{
	struct layout *const layout = &reading->layout;
	const enum readings readings =
		realign_cells(layout, copy_of(reading, line), &reading->room);

	if (readings == MANY_READINGS)
		return LINE_AMBIGUOUS;
	/* With a word for each column, cells may have any form, and a bad one can be named. */
	if (readings == NO_READING && layout->pieces.count != layout->count)
		return LINE_SHORT;
	return take_pieces(reading);
}

/* Saves trying each line of such a table in its columns first. */
static bool take_collapsed(struct reading *reading, const char *line)
{
	reading->collapsed = !may_have_markup(line) && !strstr(line, "  ") &&
			     take_realigned(reading, line) == LINE_TAKEN;
	return reading->collapsed;
}

/* Undoes what people and programs do to a line, which is left in `plain`. */
static enum verdict take_mended(struct reading *reading, const char *line, enum verdict verdict)
{
	const bool fixed = !*reading->layout.delimiter;

	reading->plain.length = 0;
	buffer_add(&reading->plain, line);
	char *const plain = buffer_text(&reading->plain);
	if (remove_markup(plain))
		verdict = take_line(reading, plain);
	if (verdict != LINE_TAKEN && remove_pointer(plain, reading->layout.delimiter))
		verdict = take_line(reading, plain);
	if (verdict == LINE_TAKEN || !fixed)
		return verdict;
	const bool was_in_line = !reading->layout.out_of_line;
	const enum verdict realigned = take_realigned(reading, plain);
	reading->collapsed = realigned == LINE_TAKEN;
	/* The bad cell's text is in the copy, which has been split anew. */
	return realigned == LINE_SHORT && was_in_line ? take_line(reading, plain) : realigned;
}

static bool refuse(const struct reading *reading, enum verdict verdict, size_t line_number)
{
	const struct layout *const layout = &reading->layout;
	const char *const name = reading->input->name;
	const char *problem = "the columns do not line up; the text may be wrapped or have lost "
			      "its spacing";

	if (verdict == LINE_BAD_CELL)
		return assembly_fail(reading->assembly, name, line_number, reading->error);
	if (verdict == LINE_LONG)
		return fail(reading->error,
			    "%s, line %zu: more cells than the %zu columns; a value may hold the "
			    "delimiter '%s', so ask for sacct -P --delimiter='|~|'",
			    name, line_number, layout->count, layout->delimiter);
	if (verdict == LINE_AMBIGUOUS)
		problem = "the columns do not line up, and its cells fit them in more than one way";
	if (reading->stage == BEFORE_DELIMITER)
		return fail(reading->error,
			    "%s, line %zu: this does not have the %zu columns of %s; "
			    "give %sthe list that sacct was given",
			    name, line_number, layout->count,
			    reading->format_given ? "--sacct-format" : "the command above it",
			    reading->format_given ? "" : "--sacct-format ");
	if (verdict == LINE_BLANK)
		problem = "cells that sacct always fills are blank; the text may be cut short or "
			  "edited";
	else if (*layout->delimiter)
		problem = "too few cells for its columns; the text may be cut short or wrapped";
	return fail(reading->error,
		    "%s, line %zu: %s, so ask for sacct -P as an attachment, or delete the line if "
		    "it is not sacct's",
		    name, line_number, problem);
}

/* The line broke off in or after a column of users' text, so its rest may be on the next line. */
static bool may_be_broken(const struct layout *layout)
{
	for (size_t i = 0; *layout->delimiter && i < layout->pieces.count; i++)
		if (fields[layout->columns[i].field].traits & FIELD_FREE_TEXT)
			return true;
	return false;
}

static bool continue_broken_line(struct reading *reading, char *line)
{
	const bool may_continue =
		layout_split(&reading->layout, line) < reading->layout.count &&
		reading->input->line_number - reading->broken_at < BROKEN_LINE_LIMIT &&
		reading->broken.length <= INPUT_LINE_LIMIT;
	enum verdict verdict = LINE_LONG;

	buffer_add_item(&reading->broken, "\n", line);
	if (may_continue)
		verdict = take_line(reading, buffer_text(&reading->broken));
	if (verdict == LINE_TAKEN)
		reading->broken.length = 0;
	return verdict == LINE_TAKEN || verdict == LINE_SHORT ||
	       refuse(reading, LINE_SHORT, reading->broken_at);
}

static bool says_lines_are_left_out(const char *line)
{
	return strstr(line, "...") || strstr(line, "\u2026") || strcasestr(line, "snip");
}

static bool take_other_form(struct reading *reading, const char *line)
{
	struct other_forms *const forms = &reading->forms;
	const enum other_line kind =
		other_forms_take(forms, line, reading->format_given ? NULL : &reading->layout);

	if (kind == OTHER_LINE_COLUMNS)
		reading->stage = BEFORE_DELIMITER;
	return kind != OTHER_LINE_NONE;
}

/* For a line under a header that is no row. It may be the next header. */
static void pass_over(struct reading *reading, const char *line)
{
	const char *const plain = reading->plain.bytes;

	if (says_lines_are_left_out(line))
		assembly_note_omission(reading->assembly);
	if (take_header(reading, line) || !line[strspn(line, " ,;\t")])
		return;
	reading->interrupted = reading->seen->present && !says_lines_are_left_out(line);
	if (!reading->passed_over_at && plain[strspn(plain, " ,;\t")])
		reading->passed_over_at = reading->input->line_number;
}

static bool read_table_line(struct reading *reading, const char *line)
{
	struct layout *const layout = &reading->layout;

	if (reading->collapsed && !*layout->delimiter && take_collapsed(reading, line))
		return true;
	enum verdict verdict = take_line(reading, line);
	if (verdict != LINE_TAKEN)
		verdict = take_mended(reading, line, verdict);
	if (verdict == LINE_TAKEN)
		return true;
	if (take_other_form(reading, line))
		return other_forms_check(&reading->forms, reading->input, reading->error);
	const char *const plain = reading->plain.bytes;
	if (is_header_of_squeue(line)) {
		reading->stage = IN_SQUEUE_TABLE;
		return true;
	}
	if (layout_from_ruler(layout, plain))
		return true;
	if ((verdict != LINE_AMBIGUOUS && is_remark(layout, plain)) ||
	    (reading->interrupted && !has_mark_of_sacct(layout, plain))) {
		pass_over(reading, line);
		return true;
	}
	if (verdict != LINE_SHORT || !may_be_broken(layout))
		return refuse(reading, verdict, reading->input->line_number);
	buffer_add(&reading->broken, line);
	reading->broken_at = reading->input->line_number;
	return true;
}

static bool look_for_table(struct reading *reading, char *line)
{
	struct layout *const layout = &reading->layout;

	if (take_other_form(reading, line))
		return other_forms_check(&reading->forms, reading->input, reading->error);
	if (take_header(reading, line) || reading->stage != BEFORE_DELIMITER)
		return true;
	const bool divided = layout_guess_delimiter(
		layout, line, other_forms_delimiter(&reading->forms, reading->delimiter_hint));
	if (is_prose(layout, line))
		return true;
	if (!divided)
		return refuse(reading, LINE_SHORT, reading->input->line_number);
	layout_note_open_end(layout);
	reading->stage = IN_TABLE;
	return read_table_line(reading, line);
}

static bool read_line(struct reading *reading, char *line)
{
	const char *const delimiter = reading->layout.delimiter;

	if (!*delimiter)
		make_spaces_plain(line);
	if (*line == ' ' || *line == '>' || *line == '-')
		line = without_mail_quoting(line);
	/* People keep a table in the comments of the script that it is about. */
	if (*line == '#' && line[1] == ' ' && !*delimiter)
		*line = ' ';
	if (reading->broken.length)
		return continue_broken_line(reading, line);
	if (reading->stage != IN_TABLE)
		return look_for_table(reading, line);
	if (reading->filler)
		cut_filler(line, reading->filler);
	if (*line == '"')
		line = without_outer_quotes(line, delimiter);
	return !*line || read_table_line(reading, line);
}

static bool check_ending(struct reading *reading)
{
	const struct input *const input = reading->input;

	if (reading->broken.length)
		return refuse(reading, LINE_SHORT, reading->broken_at);
	seff_text_end_job(&reading->forms.seff, false);
	if (reading->passed_over_at && !reading->seen->present)
		return fail(reading->error,
			    "%s, line %zu: neither this nor any other line under the header is a "
			    "job's, so ask for sacct -P as an attachment",
			    input->name, reading->passed_over_at);
	if (reading->stage == IN_TABLE || reading->stage == IN_SQUEUE_TABLE ||
	    reading->seen->present)
		return true;
	if (!input->line_number)
		return fail(reading->error, "%s is empty; save sacct's output in it", input->name);
	if (reading->format_given)
		return fail(reading->error, "no line of %s has the %zu columns of --sacct-format",
			    input->name, reading->layout.count);
	return other_forms_refuse(&reading->forms, input->name, reading->error);
}

bool read_tables(struct input *input, const char *format, const char *delimiter,
		 struct assembly *assembly, struct columns_seen *seen, struct error *error)
{
	struct reading reading = {.input = input,
				  .delimiter_hint = delimiter,
				  .assembly = assembly,
				  .seen = seen,
				  .forms.seff = {.assembly = assembly, .seen = seen},
				  .format_given = format != NULL,
				  .error = error,
				  .stage = format ? BEFORE_DELIMITER : BEFORE_TABLE,
				  .never_blank = fields_with(FIELD_NEVER_BLANK)};
	bool valid = !format || layout_from_list(&reading.layout, format, error);
	size_t length;

	for (char *line;
	     valid && !assembly->collector.stopped && (line = input_line(input, &length, error));)
		valid = read_line(&reading, line);
	valid = valid && !input->failed && check_ending(&reading);
	layout_free(&reading.layout);
	buffer_free(&reading.broken);
	buffer_free(&reading.copy);
	buffer_free(&reading.plain);
	buffer_free(&reading.room);
	other_forms_free(&reading.forms);
	return valid;
}
