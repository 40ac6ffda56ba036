#include "output/formats.h"

#include <ctype.h>

#include "base/diagnostics.h"
#include "base/scan.h"
#include "output/document/html.h"
#include "output/document/html_mail.h"
#include "output/document/html_page.h"
#include "output/document/html_rows.h"
#include "output/document/markdown.h"
#include "output/document/text.h"
#include "output/rows/delimited.h"
#include "output/rows/json.h"
#include "output/rows/table.h"

const struct format format_text = {
	.for_people = true, .open_rows = table_open, .render = render_text};
const struct format format_markdown = {.for_people = true, .render = render_markdown};
const struct format format_html_mail = {.for_people = true,
					.render = render_html_mail,
					.draws = true,
					.add_head = html_mail_add_head,
					.add_foot = html_add_foot};

#define HTML_FORMAT                                                                                \
	{                                                                                          \
		.option = "html", .help = "one self-contained page, with pictures",                \
		.for_people = true, .open_rows = html_rows_open, .render = render_html_page,       \
		.draws = true, .add_head = html_page_add_head, .add_foot = html_add_foot           \
	}

const struct format format_html = HTML_FORMAT;

const struct format formats[] = {
	{.option = "parsable",
	 .letter = 'p',
	 .alias = "parsable2",
	 .alias_letter = 'P',
	 .help = "fields joined by '|'; -P is the same",
	 .positional = true,
	 .takes_delimiter = true,
	 .open_rows = parsable_open},
	{.option = "csv",
	 .help = "comma-separated values",
	 .positional = true,
	 .open_rows = csv_open},
	{.option = "json", .help = "one JSON object on each line", .open_rows = json_open},
	HTML_FORMAT,
	{0},
};

void format_begin_page(const struct format *format, struct output *output,
		       const struct document *document)
{
	struct buffer title = {0};

	if (!format->add_head || output->page_open)
		return;
	document_add_title_to(&title, document);
	format->add_head(&output->text, buffer_text(&title));
	output->page_open = true;
	buffer_free(&title);
}

static void close_table(struct output *output)
{
	buffer_add(&output->text, output->unclosed ? output->unclosed : "");
	output->unclosed = NULL;
}

void format_add_warnings(const struct format *format, struct output *output,
			 const struct words *lines)
{
	struct document document = {0};

	if (!output->page_open || !lines->count)
		return;
	close_table(output);
	buffer_add(document_add_block(&document, BLOCK_HEADING), "Warnings");
	for (size_t i = 0; i < lines->count; i++) {
		const char *text = lines->items[i];

		/* A line without the prefix is a command to copy. */
		if (scan_word(&text, DIAGNOSTIC_PREFIX)) {
			document_add_block(&document, BLOCK_PARAGRAPH);
			buffer_printf(document_add_span(&document, SPAN_TEXT), "%c%s",
				      toupper((unsigned char)*text), text + (*text != '\0'));
		} else {
			buffer_add(document_add_block(&document, BLOCK_COMMAND), text);
		}
	}
	format->render(&document, output, &output->text);
	document_free(&document);
}

void format_end_page(const struct format *format, struct output *output, bool complete)
{
	if (!output->page_open)
		return;
	close_table(output);
	format->add_foot(&output->text, complete);
	output->page_open = false;
}

void format_render_whole(const struct format *format, const struct document *document,
			 struct buffer *out)
{
	struct output output = {.text = *out};

	format_begin_page(format, &output, document);
	format->render(document, &output, &output.text);
	format_end_page(format, &output, true);
	*out = output.text;
}
