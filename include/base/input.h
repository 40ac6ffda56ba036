/* Reads a descriptor in large blocks, and hands out lines or counted bytes without copying. */
#ifndef JEFF_BASE_INPUT_H
#define JEFF_BASE_INPUT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/buffer.h"
#include "base/error.h"

/* Far above the longest hostlist or submit line, and small enough to refuse at once. */
enum { INPUT_LINE_LIMIT = 4 * 1024 * 1024 };

/* Set `descriptor`, `name` and perhaps `saved_by_hand`, and zero the rest. */
struct input {
	int descriptor;
	const char *name;
	/* If its first line ends with CR alone, as some spreadsheets write, every CR ends a line.
	 */
	bool saved_by_hand;
	bool ends_lines_with_cr;
	size_t line_number;
	/* The last line had no newline after it. */
	bool unterminated;
	bool failed;
	bool ended;
	struct buffer data;
	size_t position;
	size_t bytes_read;
};

/*
 * The next line without its LF or CRLF, which the caller may change and which lasts until the
 * next call. Null at the end, or with `failed` set on an error, a NUL byte or an overlong line.
 */
char *input_line(struct input *input, size_t *length, struct error *error);
/* The next `length` bytes, on the same terms. Null if the input ends first. */
void *input_bytes(struct input *input, size_t length, struct error *error);
/* Leaves the descriptor open. */
void input_free(struct input *input);

/* Writes everything, or returns false with errno set. */
bool write_all(int descriptor, const void *bytes, size_t length);

#endif
