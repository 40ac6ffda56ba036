#include "cli/screen.h"

#include <stdlib.h>

#include "base/text.h"

/* Some terminals copy the screen to their history when all of it is erased at once. */
#define ERASE "\033[H\033[K\033[B\033[J\033[H"
#define CROPPED "...\n"

bool screen_measure(struct output *output)
{
	const char *const kind = getenv("TERM");
	struct output now;

	output_open(&now, COLOUR_NEVER);
	output->width = now.width;
	output->height = now.height;
	return output->terminal && kind && strcmp(kind, "dumb") != 0;
}

/* The rows that the next line fills, given that colours take no room. */
static size_t scan_rows(const char **cursor, size_t width)
{
	struct buffer shown = {0};

	while (**cursor && **cursor != '\n') {
		const size_t length = strcspn(*cursor, "\033\n");
		buffer_add_bytes(&shown, *cursor, length);
		*cursor += length;
		if (**cursor == '\033') {
			*cursor += strcspn(*cursor, "m\n");
			*cursor += **cursor == 'm';
		}
	}
	*cursor += **cursor == '\n';
	const size_t cells = text_width(buffer_text(&shown));
	buffer_free(&shown);
	return cells && width ? (cells + width - 1) / width : 1;
}

void screen_crop(struct output *output, const char *footer)
{
	const char *const text = buffer_text(&output->text);
	/* The cursor rests on a row of its own. */
	size_t rows = 1;
	size_t kept = 0;

	while (*footer)
		rows += scan_rows(&footer, output->width);
	for (const char *at = text; *at && rows <= output->height;) {
		rows += scan_rows(&at, output->width);
		if (rows < output->height)
			kept = (size_t)(at - text);
	}
	if (output->height && rows > output->height) {
		output->text.length = kept;
		buffer_add(&output->text, CROPPED);
	}
}

void screen_replace(struct output *output)
{
	struct buffer frame = {0};

	/* What was on the screen before the first frame goes up into the history. */
	if (!output->written && output->height)
		buffer_add_repeated(&frame, "\n", output->height - 1);
	buffer_add(&frame, ERASE);
	buffer_add_bytes(&frame, output->text.bytes, output->text.length);
	buffer_free(&output->text);
	output->text = frame;
}
