#include "view/pages.h"

#include <stdlib.h>

struct pages {
	struct writer writer;
	const struct view_context *context;
	page_renderer *render;
	bool begun;
};

static void render_page(struct writer *writer, const struct row *row, struct buffer *out)
{
	const struct pages *const pages = (const struct pages *)writer;

	pages->render(pages->context, row, out);
}

static void emit(struct writer *writer, const char *bytes, size_t length)
{
	struct pages *const pages = (struct pages *)writer;
	struct buffer *const out = &pages->context->output->text;

	buffer_add(out, pages->begun ? "\n" : "");
	buffer_add_bytes(out, bytes, length);
	pages->begun = true;
}

static void close_pages(struct writer *writer)
{
	free(writer);
}

bool pages_open(struct listed_view *listed, page_renderer *render, uint32_t needs,
		struct error *error)
{
	static const struct listing_defaults defaults = {.scope.kind = FOR_JOBS};
	struct pages *const pages = alloc_zeroed(1, sizeof *pages);

	*pages = (struct pages){
		{needs, render_page, emit, NULL, close_pages}, listed->context, render, false};
	return listing_open_with(&listed->listing, listed->context, &pages->writer, &defaults,
				 error);
}
