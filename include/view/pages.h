/* A writer for views that give each job a block of text, with a blank line between blocks. */
#ifndef JEFF_VIEW_PAGES_H
#define JEFF_VIEW_PAGES_H

#include "view/listing.h"

typedef void page_renderer(const struct view_context *context, const struct row *row,
			   struct buffer *out);

bool pages_open(struct listed_view *listed, page_renderer *render, uint32_t needs,
		struct error *error);

#endif
