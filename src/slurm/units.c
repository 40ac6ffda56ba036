#include "slurm/units.h"

#include <strings.h>

#include "base/scan.h"

static const char size_letters[] = "KMGTPE";

static const struct {
	const char *plural;
	amount seconds;
} span_units[] = {
	{"weeks", 7 * DAY}, {"days", DAY}, {"hours", HOUR}, {"minutes", MINUTE}, {"seconds", 1},
};

bool size_scan(const char **cursor, amount bare_unit, amount *bytes)
{
	amount number;
	amount unit = bare_unit;

	if (!scan_decimal(cursor, &number))
		return false;
	const char *const letter =
		is_letter(**cursor) ? strchr(size_letters, **cursor & ~0x20) : NULL;
	if (letter) {
		unit = (amount)(UINT64_C(1) << 10 * (letter - size_letters + 1));
		++*cursor;
		if (is_letter(**cursor) && !scan_word(cursor, "iB"))
			scan_word(cursor, "B");
	}
	*bytes = round_nearest(number * unit);
	return true;
}

bool size_parse(const char *text, amount bare_unit, amount *bytes)
{
	amount value;

	if (!size_scan(&text, bare_unit, &value) || *text)
		return false;
	*bytes = value;
	return true;
}

/* A span as written: the days if any, and up to three fields between colons. */
struct clock_fields {
	amount days;
	amount fields[3];
	int count;
};

static bool scan_clock_fields(const char **cursor, struct clock_fields *clock)
{
	const char *at = *cursor;
	uint64_t days;

	*clock = (struct clock_fields){.days = UNKNOWN};
	if (scan_u64(&at, &days) && scan_char(&at, '-'))
		clock->days = (amount)days;
	else
		at = *cursor;
	do {
		if (!scan_decimal(&at, &clock->fields[clock->count++]))
			return false;
	} while (clock->count < 3 && scan_char(&at, ':'));
	*cursor = at;
	return true;
}

static amount clock_seconds(const struct clock_fields *clock)
{
	const amount *const field = clock->fields;

	if (known(clock->days) || clock->count == 3)
		return or_else(clock->days, 0) * DAY + field[0] * HOUR + field[1] * MINUTE +
		       field[2];
	return field[0] * MINUTE + field[1];
}

bool span_scan(const char **cursor, amount *seconds)
{
	const char *at = *cursor;
	struct clock_fields clock;

	if (!scan_clock_fields(&at, &clock) || clock.count < 2)
		return false;
	*cursor = at;
	*seconds = clock_seconds(&clock);
	return true;
}

bool span_parse_limit(const char *text, amount *seconds)
{
	struct clock_fields clock;

	if (strcasecmp(text, "UNLIMITED") == 0 || strcasecmp(text, "INFINITE") == 0 ||
	    strcmp(text, "-1") == 0) {
		*seconds = UNLIMITED;
		return true;
	}
	if (!scan_clock_fields(&text, &clock) || *text)
		return false;
	*seconds = clock_seconds(&clock);
	return true;
}

bool span_scan_unit(const char **cursor, amount *seconds)
{
	size_t length = 0;

	while (is_letter((*cursor)[length]))
		length++;
	for (size_t i = 0; length && i < COUNT_OF(span_units); i++) {
		if (strncasecmp(span_units[i].plural, *cursor, length) == 0) {
			*cursor += length;
			*seconds = span_units[i].seconds;
			return true;
		}
	}
	return false;
}

bool span_scan_with_unit(const char **cursor, amount *seconds)
{
	const char *at = *cursor;
	amount number;
	amount unit;

	if (!scan_decimal(&at, &number) || !span_scan_unit(&at, &unit))
		return false;
	*cursor = at;
	*seconds = number * unit;
	return true;
}

/* Scales `*bytes` to below `limit` of its unit, and returns the unit's letter. */
static char scale_size(amount *bytes, amount limit)
{
	const char *letter = size_letters;

	for (*bytes /= KIB; *bytes >= limit && letter[1]; letter++)
		*bytes /= KIB;
	return *letter;
}

void size_add(struct buffer *out, amount bytes)
{
	const char letter = scale_size(&bytes, KIB);

	buffer_add_decimal(out, bytes, 2);
	buffer_printf(out, " %cB", bytes == 0 ? 'M' : letter);
}

void size_add_short(struct buffer *out, amount bytes)
{
	const char letter = scale_size(&bytes, KIB);

	buffer_add_decimal(out, bytes, bytes < 100 && bytes != round_down(bytes));
	if (bytes > 0)
		buffer_add_char(out, letter);
}

void size_add_option(struct buffer *out, amount bytes)
{
	const amount whole = round_up_to(bytes, MIB);
	const bool in_gib = whole > 0 && whole == round_up_to(whole, GIB);

	buffer_add_decimal(out, whole / (in_gib ? GIB : MIB), 0);
	buffer_add_char(out, in_gib ? 'G' : 'M');
}

void span_add(struct buffer *out, amount seconds)
{
	const uint64_t whole = (uint64_t)smaller(not_negative(seconds), 0x1p63);

	if (!isfinite(seconds)) {
		buffer_add(out, known(seconds) ? "UNLIMITED" : "unknown");
		return;
	}
	if (whole >= 86400) {
		buffer_add_number(out, whole / 86400);
		buffer_add_char(out, '-');
	}
	buffer_add_padded_number(out, whole / 3600 % 24, 2);
	buffer_add_char(out, ':');
	buffer_add_padded_number(out, whole / 60 % 60, 2);
	buffer_add_char(out, ':');
	buffer_add_padded_number(out, whole % 60, 2);
}

/* "1 day", "2 days" */
static void add_count_of_unit(struct buffer *out, amount count, size_t unit)
{
	const char *const plural = span_units[unit].plural;

	buffer_printf(out, "%.0f %.*s", count, (int)strlen(plural) - (count == 1), plural);
}

void span_add_words(struct buffer *out, amount seconds)
{
	const size_t last = COUNT_OF(span_units) - 1;
	size_t unit = 1;

	while (unit < last && seconds < span_units[unit].seconds)
		unit++;
	const amount count = round_down(seconds / span_units[unit].seconds);
	add_count_of_unit(out, count, unit);
	if (unit == last)
		return;
	const amount rest = seconds - count * span_units[unit].seconds;
	if (rest >= span_units[unit + 1].seconds) {
		buffer_add_char(out, ' ');
		add_count_of_unit(out, round_down(rest / span_units[unit + 1].seconds), unit + 1);
	}
}
