/* Moments, spans and sizes: what is read can be written, and then reads as the same. */
#include "harness.h"
#include "slurm/moment.h"
#include "slurm/units.h"

static void try_moment(const char *text, struct buffer *out)
{
	amount moment;
	amount again;

	if (!moment_parse(text, FUZZ_NOW, &moment))
		return;
	out->length = 0;
	moment_add_iso(out, moment);
	REQUIRE(moment >= 0);
	REQUIRE(moment < DAY ||
		(moment_parse(buffer_text(out), FUZZ_NOW, &again) && again == moment));
}

static void try_span(const char *text, struct buffer *out)
{
	amount span;
	amount again;

	if (span_parse_limit(text, &span) || span_scan(&text, &span) ||
	    span_scan_with_unit(&text, &span)) {
		REQUIRE(span >= 0);
		span_add_words(out, span);
		out->length = 0;
		span_add(out, span);
		REQUIRE(span_parse_limit(buffer_text(out), &again));
		REQUIRE(span > 0x1p53 || again == round_down(span));
	}
}

static void try_size(const char *text, struct buffer *out)
{
	amount size;
	amount again;

	if (!size_parse(text, MIB, &size))
		return;
	size_add(out, size);
	size_add_short(out, size);
	out->length = 0;
	size_add_option(out, size);
	REQUIRE(size > 0x1p63 || (size_parse(buffer_text(out), MIB, &again) && again >= size));
}

void fuzz(char *text, size_t length)
{
	struct buffer out = {0};

	(void)length;
	try_moment(text, &out);
	try_span(text, &out);
	try_size(text, &out);
	buffer_free(&out);
}
