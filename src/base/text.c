#include "base/text.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <strings.h>
#include <wchar.h>

struct character {
	size_t length;
	wchar_t code;
	bool valid;
	/* Cells on a terminal; negative if it is not safe to print. */
	int width;
};

/* Marks that reorder or break the line around them. */
static bool steers_layout(wchar_t code)
{
	return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/* The caller's locale plays no part, so that output is the same everywhere. */
static struct character decode(const char *text)
{
	static locale_t utf8;
	struct character next = {.length = 1, .width = -1};
	mbstate_t state = {0};

	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	const locale_t previous = uselocale(utf8);
	const size_t length = mbrtowc(&next.code, text, strnlen(text, 4), &state);
	if (length <= 4 && next.code <= 0x10ffff) {
		next.length = length;
		next.valid = true;
		next.width = steers_layout(next.code) ? -1 : wcwidth(next.code);
	}
	uselocale(previous);
	return next;
}

/* The locale is slow to ask, and a table's bars and timelines repeat a few characters. */
static struct character decode_again(const char *text)
{
	static struct {
		uint32_t bytes;
		struct character character;
	} seen[256];
	uint32_t bytes = 0;

	for (size_t i = 0; i < sizeof bytes && text[i]; i++)
		bytes = bytes << 8 | (unsigned char)text[i];
	const uint32_t place = bytes * UINT32_C(0x9e3779b1) >> 24;

	if (seen[place].bytes != bytes) {
		seen[place].bytes = bytes;
		seen[place].character = decode(text);
	}
	return seen[place].character;
}

static inline bool is_printable_ascii(char byte)
{
	return byte >= ' ' && byte < 0x7f;
}

static inline struct character next_character(const char *text)
{
	const unsigned char byte = (unsigned char)*text;

	if (byte >= 0x80)
		return decode_again(text);
	return (struct character){1, byte, true, is_printable_ascii(*text) ? 1 : -1};
}

/* Bytes with a meaning of their own in some format. Either may be 0, for none. */
struct marks {
	char first;
	char second;
};

#define NO_MARKS ((struct marks){0, 0})

/* Adds the text as far as it has only printable ASCII and neither mark, and returns the rest. */
static inline const char *add_plain_part(struct buffer *out, const char *text, struct marks marks)
{
	const char *at = text;

	while (is_printable_ascii(*at) && *at != marks.first && *at != marks.second)
		at++;
	buffer_add_bytes(out, text, (size_t)(at - text));
	return at;
}

/* Escapes the marks in `also`, and all that is unsafe to print but the byte `except`. */
static void add_escaped(struct buffer *out, const char *text, struct marks also, char except)
{
	while (*(text = add_plain_part(out, text, also))) {
		const struct character next = next_character(text);

		if (*text == also.first || *text == also.second ||
		    (next.width < 0 && *text != except))
			for (size_t i = 0; i < next.length; i++)
				buffer_printf(out, "\\x%02x", (unsigned char)text[i]);
		else
			buffer_add_bytes(out, text, next.length);
		text += next.length;
	}
}

void text_add_visible(struct buffer *out, const char *text)
{
	add_escaped(out, text, NO_MARKS, 0);
}

void text_add_parsable(struct buffer *out, const char *text, const char *delimiter)
{
	/* Without its first byte, no delimiter can form, even across the end of the value. */
	add_escaped(out, text, (struct marks){'\\', *delimiter}, 0);
}

void text_add_csv(struct buffer *out, const char *text)
{
	/* Spreadsheets in many countries also split at an unquoted semicolon. */
	const bool quoted = text[strcspn(text, ",;\"\n")] != '\0';
	const char first = text[strspn(text, " \n")];

	if (quoted)
		buffer_add_char(out, '"');
	if (first && strchr("=+-@\t\r", first))
		buffer_add_char(out, '\'');
	const size_t start = out->length;
	add_escaped(out, text, NO_MARKS, '\n');
	if (!quoted)
		return;
	char *const visible = alloc_text(buffer_text(out) + start);
	out->length = start;
	for (const char *at = visible; *at; at++)
		buffer_add_bytes(out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
	buffer_add_char(out, '"');
	free(visible);
}

void text_add_json(struct buffer *out, const char *text)
{
	buffer_add_char(out, '"');
	while (*(text = add_plain_part(out, text, (struct marks){'"', '\\'}))) {
		const struct character next = next_character(text);
		if (*text == '"' || *text == '\\')
			buffer_add_char(out, '\\');
		if (!next.valid)
			buffer_add(out, "\\ufffd");
		else if (next.width < 0 && next.code <= 0xffff)
			buffer_printf(out, "\\u%04x", (unsigned)next.code);
		else
			buffer_add_bytes(out, text, next.length);
		text += next.length;
	}
	buffer_add_char(out, '"');
}

void text_add_markdown_prose(struct buffer *out, const char *text)
{
	struct buffer visible = {0};

	text_add_visible(&visible, text);
	for (const char *at = buffer_text(&visible); *at; at++) {
		if (strchr("\\`*_[]<>|&~", *at))
			buffer_add_char(out, '\\');
		buffer_add_char(out, *at);
	}
	buffer_free(&visible);
}

void text_add_markdown_code(struct buffer *out, const char *text)
{
	buffer_add_char(out, '`');
	add_escaped(out, *text ? text : " ", (struct marks){'`', '|'}, 0);
	buffer_add_char(out, '`');
}

void text_add_html(struct buffer *out, const char *text)
{
	const size_t start = out->length;

	text_add_visible(out, text);
	if (!strpbrk(text, "&<>\"'"))
		return;
	char *const visible = alloc_text(buffer_text(out) + start);

	out->length = start;
	for (const char *at = visible; *at; at++) {
		if (strchr("&<>\"'", *at))
			buffer_printf(out, "&#%d;", *at);
		else
			buffer_add_char(out, *at);
	}
	free(visible);
}

bool text_is_web_address(const char *text)
{
	const size_t scheme = strncasecmp(text, "https://", 8) == 0  ? 8
			      : strncasecmp(text, "http://", 7) == 0 ? 7
								     : 0;

	if (!scheme || !text[scheme] || strpbrk(text, " <>\"`\\"))
		return false;
	for (struct character next; *text; text += next.length)
		if ((next = next_character(text)).width < 0)
			return false;
	return true;
}

/* Walks over at most `*cells`, leaves there how many it took, and returns the bytes. */
static size_t measure(const char *text, size_t *cells)
{
	size_t used = 0;

	while (used < *cells && is_printable_ascii(text[used]))
		used++;
	const char *at = text + used;

	while (*at) {
		const struct character next = next_character(at);
		const size_t width = next.width < 0 ? 1 : (size_t)next.width;
		if (used + width > *cells)
			break;
		used += width;
		at += next.length;
	}
	*cells = used;
	return (size_t)(at - text);
}

size_t text_width(const char *text)
{
	size_t cells = SIZE_MAX;

	measure(text, &cells);
	return cells;
}

size_t text_fitting(const char *text, size_t cells)
{
	return measure(text, &cells);
}

size_t text_distance(const char *a, const char *b)
{
	const size_t length = strlen(b);
	size_t *const row = alloc_zeroed(length + 1, sizeof *row);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;
		for (size_t j = 1; j <= length; j++) {
			const bool differs =
				tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]);
			const size_t replaced = diagonal + differs;
			const size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
			diagonal = row[j];
			row[j] = replaced < shifted ? replaced : shifted;
		}
	}
	const size_t distance = row[length];
	free(row);
	return distance;
}
