#include "output/rows/listing.h"

#include "base/scan.h"
#include "output/notice.h"
#include "output/rows/total_words.h"

static bool add_defaults(const struct style *style, bool terminal,
			 const struct listing_defaults *defaults, struct column_list *shown,
			 struct error *error)
{
	const struct column_list *const keys = defaults->scope.keys;
	const bool for_people = style->format->for_people;

	/* A key that may be hidden is one that the caller did not name, and programs do not expect.
	 */
	for (size_t i = 0; keys && i < keys->count; i++)
		if (for_people || keys->items[i].hiding == HIDE_NEVER)
			*LIST_ADD(shown) = keys->items[i];
	if (for_people)
		column_list_add_defaults(shown, defaults->table_columns, defaults->scope, terminal);
	return for_people ||
	       column_list_add(shown, defaults->record_columns, defaults->scope, error);
}

static bool choose_columns(const struct style *style, bool terminal,
			   const struct listing_defaults *defaults, struct column_list *shown,
			   struct error *error)
{
	const struct scope scope = defaults->scope;
	const bool appends = !style->columns.count || *style->columns.items[0] == '+';

	if (appends && !add_defaults(style, terminal, defaults, shown, error))
		return false;
	for (size_t i = 0; i < style->columns.count; i++) {
		const char *list = style->columns.items[i];
		scan_char(&list, '+');
		if (!column_list_add(shown, list, scope, error))
			return false;
	}
	return true;
}

bool listing_open_with(struct listing *listing, struct output *output, const struct style *style,
		       struct writer *writer, const struct listing_defaults *defaults,
		       struct error *error)
{
	const char *const sort = style->sort ? style->sort : defaults->sort;
	const bool own_limit =
		style->limit == SIZE_MAX && style->format->for_people && defaults->table_limit;

	*listing = (struct listing){.output = output,
				    .writer = writer,
				    .limit = own_limit ? defaults->table_limit : style->limit,
				    .kind = defaults->scope.kind,
				    .with_notes = writer->takes_notes && !style->no_header};
	listing->with_totals = listing->with_notes && (listing->kind & (FOR_JOBS | FOR_GROUPS));
	listing->order.limit = listing->limit;
	listing->order.with_totals = listing->with_totals && listing->limit != SIZE_MAX;
	totals_init(&listing->totals);
	totals_init(&listing->shown_totals);
	if (!where_add_all(&listing->where, &style->where, defaults->scope, error) ||
	    (sort && !order_add_keys(&listing->order, sort, defaults->scope, error)))
		return false;
	listing->needs = writer->needs | listing->where.needs | listing->order.needs |
			 (listing->with_totals ? NEEDS_FOR_TOTAL_WORDS : 0);
	return true;
}

bool listing_open(struct listing *listing, struct output *output, const struct style *style,
		  const struct listing_defaults *defaults, struct error *error)
{
	struct writer_options options = {.output = output,
					 .scope = defaults->scope,
					 .delimiter = style->delimiter,
					 .no_header = style->no_header,
					 .unordered = !style->sort && !defaults->sort &&
						      !defaults->ordered};

	if (!choose_columns(style, output->terminal || style->format->draws, defaults,
			    &options.shown, error)) {
		column_list_free(&options.shown);
		return false;
	}
	if (!style->format->positional)
		column_list_drop_repeats(&options.shown);
	return listing_open_with(listing, output, style, style->format->open_rows(&options),
				 defaults, error);
}

bool listing_add(struct listing *listing, const struct row *row)
{
	struct writer *const writer = listing->writer;

	if (!listing->limit && !listing->with_totals)
		return false;
	if (!where_passes(&listing->where, row, &listing->scratch))
		return true;
	listing->accepted++;
	listing->runaways += row->assessment.job->runaway_for > 0;
	if (listing->with_totals)
		totals_merge(&listing->totals, &row->totals);
	if (listing->order.key_count && listing->limit) {
		order_keep(&listing->order, writer, row);
		return true;
	}
	if (listing->accepted > listing->limit)
		return listing->with_totals;
	if (listing->accepted == listing->limit)
		listing->shown_totals = listing->totals;
	listing->rendered.length = 0;
	writer->render(writer, row, &listing->rendered);
	writer->emit(writer, listing->rendered.bytes, listing->rendered.length);
	return output_continue(listing->output) &&
	       (listing->with_totals || listing->accepted < listing->limit);
}

void listing_add_note(struct listing *listing, const char *label, struct buffer *text)
{
	struct buffer line = {0};

	if (text->length) {
		buffer_printf(&line, "%s: %s", label, buffer_text(text));
		words_add_buffer(&listing->notes, &line);
	}
	buffer_free(text);
}

static void note_totals(struct listing *listing)
{
	struct buffer text = {0};

	if (listing->accepted > listing->limit)
		buffer_printf(&text, "%zu of %zu row%s", listing->limit, listing->accepted,
			      listing->accepted == 1 ? "" : "s");
	if (text.length && listing->limit && !listing->totals_of_all) {
		buffer_add(&text, ", with ");
		totals_add_words(&text, &listing->shown_totals);
	}
	listing_add_note(listing, "Shown", &text);
	totals_add_words(&text, listing->totals_of_all ? listing->totals_of_all : &listing->totals);
	listing_add_note(listing, "Total", &text);
}

static const char *noun_for(unsigned kind)
{
	return kind == FOR_JOBS ? "job" : kind == FOR_STEPS ? "step" : "row";
}

bool listing_finish(struct listing *listing, struct error *error)
{
	struct writer *const writer = listing->writer;
	struct buffer untested = {0};
	struct kept_row kept;

	while (order_take(&listing->order, &kept) && output_continue(listing->output)) {
		writer->emit(writer, kept.bytes, kept.length);
		if (kept.totals)
			totals_merge(&listing->shown_totals, kept.totals);
	}
	if (!spool_was_whole(&listing->order.kept, error))
		return false;
	where_describe_untested(&listing->where, listing->where.untested, noun_for(listing->kind),
				&untested);
	if (listing->with_notes)
		listing_add_note(listing, "Left out", &untested);
	if (listing->with_totals)
		note_totals(listing);
	writer->notes = listing->with_notes ? &listing->notes : NULL;
	if (writer->finish)
		writer->finish(writer);
	notice_print(listing->output, &untested);
	return true;
}

void listing_close(struct listing *listing)
{
	if (listing->writer && listing->writer->close)
		listing->writer->close(listing->writer);
	where_free(&listing->where);
	order_free(&listing->order);
	words_free(&listing->notes);
	buffer_free(&listing->rendered);
	buffer_free(&listing->scratch);
}
