#include "source/sacct/command.h"

#include <stdlib.h>

#include "source/sacct/by_id.h"
#include "source/sacct/by_window.h"

static bool read_command(struct source *source, const struct selection *selection,
			 struct sink *sink, struct error *error)
{
	struct sacct_request request = {
		.source = (struct sacct_source *)source, .selection = selection, .error = error};

	source->allowed_since = 0;
	assembly_init(&request.assembly, selection, sink);
	const bool done = (selection->ids.count ? sacct_read_by_id(&request)
						: sacct_read_by_window(&request)) &&
			  run_collector_finish(&request.assembly.collector, error);
	assembly_free(&request.assembly);
	layout_free(&request.layout);
	return done;
}

static void close_command(struct source *source)
{
	free(source);
}

struct source *sacct_command_open(void)
{
	struct sacct_source *const command = alloc_zeroed(1, sizeof *command);

	command->source = (struct source){.read = read_command, .close = close_command};
	return &command->source;
}
