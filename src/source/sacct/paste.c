/* The source for --from-sacct: a file, or standard input. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "source/sacct.h"
#include "source/sacct/reading.h"

struct paste {
	struct source source;
	struct paste_options options;
	struct paste_gaps *gaps;
	int descriptor;
	const char *name;
};

static bool read_paste(struct source *source, const struct selection *selection, struct sink *sink,
		       struct error *error)
{
	const struct paste *const paste = (const struct paste *)source;
	struct input input = {.descriptor = paste->descriptor, .name = paste->name};
	struct gaps_seen seen = {0};
	struct assembly assembly;

	if (paste->options.reread)
		lseek(paste->descriptor, 0, SEEK_SET);
	assembly_init(&assembly, selection, sink);
	assembly.pasted = true;
	const bool read = read_tables(&input, &paste->options, &assembly, &seen, error);
	gaps_describe(&seen, &assembly, paste->gaps);
	if (read) {
		assembly_end_job(&assembly);
		holding_flush(&assembly.holding);
	}
	assembly_free(&assembly);
	input_free(&input);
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
