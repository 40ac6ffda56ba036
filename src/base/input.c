#include "base/input.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* Blocks start small, as touching the pages of a large one adds a twentieth to a report's time. */
enum { FIRST_BLOCK_SIZE = 2000, LARGEST_BLOCK_SIZE = 64 * 1024 };

static void turn_cr_into_lf(struct buffer *data, size_t from)
{
	for (size_t i = from; i < data->length; i++)
		if (data->bytes[i] == '\r')
			data->bytes[i] = '\n';
}

static bool read_more(struct input *input, struct error *error)
{
	const size_t wanted = FIRST_BLOCK_SIZE + input->bytes_read;
	const size_t block = wanted < LARGEST_BLOCK_SIZE ? wanted : LARGEST_BLOCK_SIZE;
	ssize_t got = 0;

	buffer_consume(&input->data, input->position);
	input->position = 0;
	if (input->ended)
		return false;
	do
		got = read(input->descriptor, buffer_reserve(&input->data, block), block);
	while (got < 0 && errno == EINTR);
	if (got < 0) {
		input->failed = true;
		return fail(error, "cannot read %s: %s", input->name, strerror(errno));
	}
	input->data.length += (size_t)got;
	if (input->ends_lines_with_cr)
		turn_cr_into_lf(&input->data, input->data.length - (size_t)got);
	input->bytes_read += (size_t)got;
	input->ended = got == 0;
	return got > 0;
}

/* The length of the next line, which is all in memory afterwards unless it is too long. */
static size_t find_line_end(struct input *input, struct error *error)
{
	size_t searched = 0;

	do {
		const size_t available = input->data.length - input->position;
		if (searched < available) {
			const char *const start = input->data.bytes + input->position;
			const char *const end =
				memchr(start + searched, '\n', available - searched);
			if (end)
				return (size_t)(end - start);
		}
		searched = available;
	} while (searched <= INPUT_LINE_LIMIT && read_more(input, error));
	input->unterminated = searched > 0;
	return searched;
}

static bool has_text_after_cr(const char *line, size_t length)
{
	while (length && line[length - 1] == '\r')
		length--;
	return length && memchr(line, '\r', length);
}

char *input_line(struct input *input, size_t *length, struct error *error)
{
	*length = find_line_end(input, error);
	if (input->saved_by_hand && !input->line_number &&
	    has_text_after_cr(input->data.bytes, *length)) {
		input->ends_lines_with_cr = true;
		input->unterminated = false;
		turn_cr_into_lf(&input->data, 0);
		*length = find_line_end(input, error);
	}
	if (input->failed || input->position == input->data.length)
		return NULL;
	char *line = input->data.bytes + input->position;
	input->position += *length + !input->unterminated;
	input->line_number++;
	if (memchr(line, '\0', *length)) {
		input->failed = true;
		error_set(error, STATUS_FAILED,
			  "%s, line %zu: not plain text (a workbook, or UTF-16?); save it as UTF-8 "
			  "text",
			  input->name, input->line_number);
	} else if (*length > INPUT_LINE_LIMIT) {
		input->failed = true;
		error_set(error, STATUS_FAILED, "%s, line %zu: longer than the limit of %d MiB",
			  input->name, input->line_number, INPUT_LINE_LIMIT >> 20);
	}
	while (*length && line[*length - 1] == '\r')
		--*length;
	line[*length] = '\0';
	if (input->line_number == 1 && strncmp(line, "\xef\xbb\xbf", 3) == 0) {
		line += 3;
		*length -= 3;
	}
	return input->failed ? NULL : line;
}

void *input_bytes(struct input *input, size_t length, struct error *error)
{
	while (input->data.length - input->position < length)
		if (!read_more(input, error))
			return NULL;
	input->position += length;
	return input->data.bytes + input->position - length;
}

void input_free(struct input *input)
{
	buffer_free(&input->data);
}

bool write_all(int descriptor, const void *bytes, size_t length)
{
	for (size_t done = 0; done < length;) {
		const ssize_t written =
			write(descriptor, (const char *)bytes + done, length - done);
		if (written >= 0)
			done += (size_t)written;
		else if (errno == EAGAIN)
			poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
		else if (errno != EINTR)
			return false;
	}
	return true;
}
