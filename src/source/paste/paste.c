#include "source/paste/paste.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "source/paste/tables.h"

enum { COPY_BLOCK = 64 * 1024 };

struct paste {
	struct source source;
	struct paste_options options;
	struct missing_columns *missing_columns;
	int descriptor;
	const char *name;
};

static bool read_paste(struct source *source, const struct selection *selection, struct sink *sink,
		       struct error *error)
{
	const struct paste *const paste = (const struct paste *)source;
	struct input input = {
		.descriptor = paste->descriptor, .name = paste->name, .saved_by_hand = true};
	struct columns_seen seen = {0};
	struct assembly assembly;

	if (paste->options.reread)
		lseek(paste->descriptor, 0, SEEK_SET);
	assembly_init(&assembly, selection, sink);
	assembly.pasted = true;
	const bool read = read_tables(&input, paste->options.format, paste->options.delimiter,
				      &assembly, &seen, error) &&
			  columns_allow_selection(&seen, selection, paste->name, error);
	if (read)
		assembly_end_job(&assembly);
	missing_columns_describe(&seen, &assembly, paste->missing_columns);
	const bool done = read && run_collector_finish(&assembly.collector, error);
	assembly_free(&assembly);
	input_free(&input);
	return done;
}

static void close_paste(struct source *source)
{
	close(((struct paste *)source)->descriptor);
	free(source);
}

static bool cannot_read(const char *name, struct error *error)
{
	return fail(error, "cannot read %s: %s", name, strerror(errno));
}

/* Line by line, so that what is not text is refused before it fills the memory. */
static bool copy_lines(struct input *input, int copy, struct error *error)
{
	struct buffer block = {0};
	bool written = true;
	size_t length;

	for (const char *line; written && (line = input_line(input, &length, error));) {
		buffer_add_bytes(&block, line, length);
		if (!input->unterminated)
			buffer_add_char(&block, '\n');
		if (block.length >= COPY_BLOCK) {
			written = write_all(copy, block.bytes, block.length);
			block.length = 0;
		}
	}
	written = written && write_all(copy, block.bytes, block.length);
	buffer_free(&block);
	return written ? !input->failed : cannot_read(input->name, error);
}

/* A pipe can be read only once, so its text is put in a file in memory. */
static bool make_rereadable(struct paste *paste, struct error *error)
{
	struct input input = {
		.descriptor = paste->descriptor, .name = paste->name, .saved_by_hand = true};

	if (lseek(paste->descriptor, 0, SEEK_CUR) == 0)
		return true;
	paste->descriptor = memfd_create("paste", MFD_CLOEXEC);
	const bool copied = paste->descriptor >= 0 ? copy_lines(&input, paste->descriptor, error)
						   : cannot_read(paste->name, error);
	close(input.descriptor);
	input_free(&input);
	return copied;
}

struct source *paste_open(const struct paste_options *options,
			  struct missing_columns *missing_columns, struct error *error)
{
	const bool piped = strcmp(options->path, "-") == 0;
	const char *const name = piped ? "standard input" : options->path;
	const int descriptor =
		piped ? dup(STDIN_FILENO) : open(options->path, O_RDONLY | O_CLOEXEC);

	if (descriptor < 0) {
		cannot_read(name, error);
		return NULL;
	}
	struct paste *const paste = alloc_zeroed(1, sizeof *paste);
	*paste = (struct paste){{.read = read_paste, .close = close_paste},
				*options,
				missing_columns,
				descriptor,
				name};
	if (!options->reread || make_rereadable(paste, error))
		return &paste->source;
	close_paste(&paste->source);
	return NULL;
}
