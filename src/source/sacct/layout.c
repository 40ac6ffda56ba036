#include "source/sacct/layout.h"

#include <stdlib.h>

#include "base/scan.h"
#include "base/words.h"

static void add_column(struct layout *layout, enum field field, size_t start, size_t end)
{
	if (layout->present & FIELD_BIT(field))
		field = F_OTHER;
	if (field != F_OTHER)
		layout->present |= FIELD_BIT(field);
	layout->columns[layout->count++] = (struct layout_column){field, start, end};
}

bool layout_from_list(struct layout *layout, const char *list, struct error *error)
{
	struct words names = {0};
	size_t start = 0;

	layout->count = layout->present = 0;
	words_split(&names, list, ",| ");
	for (size_t i = 0; i < names.count && i < LAYOUT_COLUMN_LIMIT; i++) {
		const enum field field = field_named(names.items[i], strlen(names.items[i]));
		const char *const given = strchr(names.items[i], '%');
		uint32_t width = fields[field].width;
		if (given)
			parse_u32(given + 1 + (given[1] == '-'), &width);
		add_column(layout, field, start, start + width);
		start += (size_t)width + 1;
	}
	const bool valid = layout->present && names.count <= LAYOUT_COLUMN_LIMIT;
	words_free(&names);
	return valid || fail_usage(error,
				   "--sacct-format takes up to %d of sacct's column names, such as "
				   "JobID,State,Elapsed, not '%.100s'",
				   LAYOUT_COLUMN_LIMIT, list);
}

static void add_piece(struct layout *layout, char *start, const char *end)
{
	struct piece *const piece = LIST_ADD(&layout->pieces);

	piece->start = start;
	piece->length = (size_t)(end - start);
}

/* Just after the closing quote of a quoted cell, or null if this is not one. */
static char *end_of_quoted(char *at, const char *delimiter)
{
	for (at = strchr(at + 1, '"'); at && at[1] == '"';)
		at = strchr(at + 2, '"');
	if (!at)
		return NULL;
	at += 1 + strspn(at + 1, " ");
	return !*at || starts_with(at, delimiter) ? at : NULL;
}

static void split_delimited(struct layout *layout, char *line)
{
	const char *const delimiter = layout->delimiter;
	const size_t length = strlen(delimiter);

	for (char *start = line;;) {
		char *end =
			*start == '"' && !layout->exact ? end_of_quoted(start, delimiter) : NULL;
		for (end = end ? end : start;; end++) {
			if (*end != *delimiter)
				end = strchrnul(end, *delimiter);
			if (length == 1 || !*end || strncmp(end, delimiter, length) == 0)
				break;
		}
		add_piece(layout, start, end);
		if (!*end)
			return;
		start = end + length;
	}
}

static void split_words(struct layout *layout, char *line)
{
	layout->pieces.count = 0;
	for (char *at = line + strspn(line, " "); *at; at += strspn(at, " ")) {
		char *const word = at;
		at = strchrnul(at, ' ');
		add_piece(layout, word, at);
	}
}

/* A cell is the words that start in its column, and touches one edge of the column or both. */
static bool split_fixed(struct layout *layout, char *line)
{
	char *at = line;

	for (size_t i = 0; i < layout->count; i++) {
		const struct layout_column *const column = &layout->columns[i];
		const size_t next_start = i + 1 < layout->count ? column[1].start : SIZE_MAX;
		while (*at == ' ')
			at++;
		char *const start = at;
		char *end = at;
		while (*at && (size_t)(at - line) < column->end) {
			end = strchrnul(at, ' ');
			for (at = end; *at == ' ';)
				at++;
		}
		const size_t first = (size_t)(start - line);
		const size_t last = (size_t)(end - line);
		if (end > start && last != column->end &&
		    (first != column->start || last >= next_start))
			return false;
		/* An empty piece must not be ended on top of the next one. */
		add_piece(layout, end > start ? start : NULL, end > start ? end : NULL);
	}
	return !*at;
}

size_t layout_split(struct layout *layout, char *line)
{
	layout->pieces.count = 0;
	if (*layout->delimiter) {
		split_delimited(layout, line);
	} else if (!split_fixed(layout, line)) {
		/* With its spacing lost, a line can still be read if no cell is blank. */
		split_words(layout, line);
		if (layout->pieces.count != layout->count)
			layout->pieces.count = 0;
	}
	return layout->pieces.count;
}

void layout_join(struct layout *layout, size_t column, size_t surplus)
{
	struct piece *const piece = &layout->pieces.items[column];

	piece->length = (size_t)(piece[surplus].start + piece[surplus].length - piece->start);
	layout->pieces.count -= surplus;
	memmove(piece + 1, piece + 1 + surplus,
		(layout->pieces.count - column - 1) * sizeof *piece);
}

static struct piece unquoted(struct piece piece)
{
	size_t kept = 0;

	if (piece.length < 2 || piece.start[0] != '"' || piece.start[piece.length - 1] != '"')
		return piece;
	for (size_t i = 1; i + 1 < piece.length;
	     i += piece.start[i] == '"' && piece.start[i + 1] == '"' ? 2 : 1)
		piece.start[kept++] = piece.start[i];
	return (struct piece){piece.start, kept};
}

static struct piece trimmed(struct piece piece)
{
	while (piece.length && is_blank(*piece.start)) {
		piece.start++;
		piece.length--;
	}
	while (piece.length && is_blank(piece.start[piece.length - 1]))
		piece.length--;
	return piece;
}

void layout_fill(const struct layout *layout, struct cells *cells)
{
	const size_t count =
		layout->pieces.count < layout->count ? layout->pieces.count : layout->count;

	cells->present = layout->present;
	cells->filled = cells->cut = 0;
	cells->bad = F_OTHER;
	for (size_t i = 0; i < count; i++) {
		const enum field field = layout->columns[i].field;
		struct piece piece = layout->pieces.items[i];
		if (field == F_OTHER || !piece.length)
			continue;
		if (!layout->exact)
			piece = trimmed(unquoted(trimmed(piece)));
		if (!piece.length)
			continue;
		piece.start[piece.length] = '\0';
		cells->text[field] = piece.start;
		cells->filled |= FIELD_BIT(field);
		if (piece.start[piece.length - 1] == '+' && !layout->exact)
			cells->cut |= FIELD_BIT(field);
	}
}

static bool is_name_byte(char byte)
{
	return is_letter(byte) || is_digit(byte) || (byte && strchr(" _+\"", byte));
}

/* What lies between the names: the whole run of bytes if every run is alike, else one character. */
static bool find_delimiter(const char *line, char *delimiter)
{
	size_t length = 0;

	*delimiter = '\0';
	for (const char *at = line; *at; at += length ? length : 1) {
		for (length = 0; at[length] && !is_name_byte(at[length]);)
			length++;
		if (length && !*delimiter)
			memcpy(memset(delimiter, 0, LAYOUT_DELIMITER_LIMIT + 1), at,
			       length < LAYOUT_DELIMITER_LIMIT ? length : LAYOUT_DELIMITER_LIMIT);
		if (length &&
		    (strlen(delimiter) != length || strncmp(delimiter, at, length) != 0)) {
			if (*at != *delimiter)
				return false;
			delimiter[(unsigned char)*delimiter < 0x80 ? 1 : length] = '\0';
		}
	}
	return true;
}

/* A header has nothing but names, most of them sacct's, or else JobID and another. */
static bool take_header_pieces(struct layout *header, const char *line)
{
	size_t names = 0;
	size_t recognised = 0;

	for (size_t i = 0; i < header->pieces.count && i < LAYOUT_COLUMN_LIMIT; i++) {
		const size_t start = (size_t)(header->pieces.items[i].start - line);
		const struct piece name = trimmed(unquoted(trimmed(header->pieces.items[i])));
		const enum field field = field_named(name.start, name.length);
		if (name.length && !is_letter(*name.start))
			return false;
		names += name.length > 0;
		header->ends_open = !name.length;
		recognised += field != F_OTHER;
		add_column(header, field, start, start + header->pieces.items[i].length);
	}
	const bool has_id = header->present & (FIELD_BIT(F_JOB_ID) | FIELD_BIT(F_RAW_ID));
	const bool sets_out_columns = *header->delimiter || strstr(line, "  ");
	return header->pieces.count <= LAYOUT_COLUMN_LIMIT && (recognised > 1 || has_id) &&
	       (recognised == names ||
		(sets_out_columns && recognised > 1 && (has_id || recognised * 2 > names)));
}

bool layout_from_header(struct layout *layout, const char *line)
{
	struct layout *const header = alloc_zeroed(1, sizeof *header);
	char *const copy = alloc_text(line);
	bool found = find_delimiter(line, header->delimiter);

	if (found && *header->delimiter)
		split_delimited(header, copy);
	else if (found)
		split_words(header, copy);
	found = found && take_header_pieces(header, copy);
	layout_free(found ? layout : header);
	if (found)
		*layout = *header;
	free(copy);
	free(header);
	return found;
}

bool layout_from_ruler(struct layout *layout, const char *line)
{
	size_t runs = 0;

	if (!strstr(line, "--") || line[strspn(line, "-=:+| ")])
		return false;
	for (const char *at = line; *at; at++)
		runs += *at == '-' && at[1] != '-';
	const char *at = line;
	for (size_t i = 0; runs == layout->count && i < runs; i++) {
		at = strchr(at, '-');
		layout->columns[i].start = (size_t)(at - line);
		at += strspn(at, "-");
		layout->columns[i].end = (size_t)(at - line);
	}
	return true;
}

static bool try_delimiter(struct layout *layout, char *line, const char *delimiter, size_t length)
{
	memcpy(memset(layout->delimiter, 0, sizeof layout->delimiter), delimiter,
	       length < LAYOUT_DELIMITER_LIMIT ? length : LAYOUT_DELIMITER_LIMIT);
	return layout_split(layout, line) >= layout->count;
}

bool layout_guess_delimiter(struct layout *layout, char *line, const char *hint)
{
	const char *symbol = line;
	size_t length = 0;

	while (is_letter(*symbol) || is_digit(*symbol) || (*symbol && strchr(" _+.:-", *symbol)))
		symbol++;
	if (*symbol)
		for (length = 1; (symbol[length] & 0xc0) == 0x80;)
			length++;
	return (hint && try_delimiter(layout, line, hint, strlen(hint))) ||
	       try_delimiter(layout, line, "|", 1) || try_delimiter(layout, line, "\t", 1) ||
	       try_delimiter(layout, line, symbol, length) || try_delimiter(layout, line, "", 0);
}

void layout_free(struct layout *layout)
{
	free(layout->pieces.items);
	layout->pieces.items = NULL;
	layout->pieces.count = layout->pieces.capacity = 0;
}
