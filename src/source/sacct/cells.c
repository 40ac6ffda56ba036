#include "source/sacct/cells.h"

#include <stdlib.h>
#include <strings.h>

#include "base/scan.h"
#include "slurm/moment.h"
#include "slurm/units.h"

void cell_reject(struct cells *cells, enum field field, const char *expected)
{
	if (cells->bad == F_OTHER) {
		cells->bad = field;
		cells->expected = expected;
	}
}

/* What sacct prints, or people type, in place of a value. */
static bool is_placeholder(const char *text)
{
	static const char *const words[] = {"Unknown",	  "None", "INVALID", "Partition_Limit",
					    "Partition+", "N/A",  "NA",	     "NaN",
					    "NULL",	  "-"};

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (strcasecmp(text, words[i]) == 0)
			return true;
	return false;
}

static amount unreadable(struct cells *cells, enum field field, const char *expected)
{
	if (!is_placeholder(cells->text[field]))
		cell_reject(cells, field, expected);
	return UNKNOWN;
}

/* A bare "1.234" may be a thousand and more, so only a number with a suffix may have a fraction. */
static bool scan_whole_size(const char **cursor, amount bare_unit, amount *value)
{
	const char *const start = *cursor;

	if (!size_scan(cursor, bare_unit, value))
		return false;
	if (!is_digit((*cursor)[-1]))
		return true;
	const size_t digits = strspn(start, "0123456789");
	const size_t decimals = (size_t)(*cursor - start) - digits;
	return decimals == 0 || (decimals <= 3 && strspn(start + digits + 1, "0") == decimals - 1);
}

static amount whole_number(struct cells *cells, enum field field, const char *expected)
{
	const char *text = cell_whole_text(cells, field);
	amount value;

	if (!text)
		return UNKNOWN;
	if (!scan_whole_size(&text, 1, &value) || *text)
		return unreadable(cells, field, expected);
	return value < 0x1p63 ? value : UNKNOWN;
}

amount cell_count(struct cells *cells, enum field field)
{
	return whole_number(cells, field, "a whole number");
}

amount cell_size(struct cells *cells, enum field field)
{
	return whole_number(cells, field, "a size such as 3552K");
}

/* sacct writes two fields only as MM:SS.mmm; without the fraction they could be hours too. */
static bool parse_span(const char *text, amount *seconds)
{
	const char *end = text;

	if (span_scan(&end, seconds) && !*end) {
		int marks = 0;
		for (const char *at = text; at < end; at++)
			marks += !is_digit(*at);
		return marks >= 2;
	}
	bool has_seconds;
	return moment_scan_time_of_day(&text, seconds, &has_seconds) && has_seconds && !*text;
}

amount cell_span(struct cells *cells, enum field field)
{
	const char *const text = cell_whole_text(cells, field);
	amount seconds;

	if (!text)
		return UNKNOWN;
	return parse_span(text, &seconds) ? seconds
					  : unreadable(cells, field, "a time such as 00:08:53");
}

amount cell_cpu_time(struct cells *cells, enum field field)
{
	return round_nearest(cell_span(cells, field) * MICROSECONDS);
}

struct date {
	uint32_t year;
	uint32_t month;
	uint32_t day;
};

static bool scan_month(const char **cursor, uint32_t *month)
{
	static const char *const names[] = {"jan", "feb", "mar", "apr", "may", "jun",
					    "jul", "aug", "sep", "oct", "nov", "dec"};

	for (*month = 1; *month <= COUNT_OF(names); ++*month) {
		if (scan_word(cursor, names[*month - 1])) {
			while (is_letter(**cursor))
				++*cursor;
			return true;
		}
	}
	return false;
}

/* Year first, or last with the day and month in whichever order is possible. */
static bool scan_date(const char **cursor, struct date *date, bool *ambiguous)
{
	uint32_t parts[3];
	int named_month = -1;
	char separator = '\0';

	for (int i = 0; i < 3; i++) {
		if (i)
			separator = **cursor;
		while (i && **cursor && strchr("-/., ", **cursor))
			++*cursor;
		if (is_letter(**cursor))
			named_month = i;
		if (!(named_month == i ? scan_month(cursor, &parts[i])
				       : scan_u32(cursor, &parts[i])))
			return false;
	}
	if (parts[0] > 31) {
		*date = (struct date){parts[0], parts[1], parts[2]};
		return true;
	}
	const bool day_first = named_month == 1 || separator == '.' || parts[0] > 12;
	*ambiguous = named_month < 0 && !day_first && parts[1] <= 12 && parts[0] != parts[1];
	*date = (struct date){parts[2] < 100 ? parts[2] + 2000 : parts[2], parts[day_first],
			      parts[!day_first]};
	return true;
}

amount cell_moment(struct cells *cells, enum field field, bool exact)
{
	static const char expected[] = "a time such as 2026-06-01T12:00:00";
	const char *const text = cell_whole_text(cells, field);
	const char *at = text;
	uint64_t epoch;
	struct date date;
	amount time = 0;
	bool ambiguous = false;
	bool has_seconds = false;

	if (!text)
		return UNKNOWN;
	if (scan_u64(&at, &epoch) && !*at)
		return epoch > 100000000 && epoch < NOT_A_MEMBER ? (amount)epoch : UNKNOWN;
	at = text;
	if (!scan_date(&at, &date, &ambiguous))
		return unreadable(cells, field, expected);
	while (*at == 'T' || *at == 't' || *at == ' ' || *at == ',')
		at++;
	if (*at && !moment_scan_time_of_day(&at, &time, &has_seconds))
		return unreadable(cells, field, expected);
	amount moment = moment_of(date.year, date.month, date.day, time);
	if (*at ? !moment_parse(text, 0, &moment) : !known(moment))
		return unreadable(cells, field, expected);
	cells->ambiguous_date |= ambiguous;
	return ambiguous || (exact && !has_seconds) ? UNKNOWN : moment;
}

amount cell_time_limit(struct cells *cells)
{
	const enum field field = cell_text(cells, F_TIME_LIMIT) ? F_TIME_LIMIT : F_TIME_LIMIT_RAW;
	const char *const text = cell_text(cells, field);

	if (text && strncasecmp(text, "UNLIMIT", strlen("UNLIMIT")) == 0)
		return UNLIMITED;
	/* A year without limit, as backfill stores it, is too wide for the column. */
	if (text && starts_with(text, "365-00:00"))
		return UNLIMITED;
	return job_time_limit(field == F_TIME_LIMIT ? cell_span(cells, field) / MINUTE
						    : cell_count(cells, field));
}

enum state cell_state(struct cells *cells)
{
	const char *const text = cell_text(cells, F_STATE);

	if (!text)
		return STATE_UNKNOWN;
	const size_t length = strcspn(text, " +");
	enum state state = state_from_text(text, length, false);
	if (state == STATE_UNKNOWN && text[length] == '+')
		state = state_from_text(text, length, true);
	else if (state == STATE_UNKNOWN && *text != '?')
		unreadable(cells, F_STATE, "a state such as COMPLETED");
	return state;
}

struct ending cell_ending(struct cells *cells)
{
	struct ending ending = {UNKNOWN, UNKNOWN, UNKNOWN};
	const char *const state = cell_whole_text(cells, F_STATE);
	const char *by = state ? strchr(state, ' ') : NULL;
	const char *text = cell_whole_text(cells, F_EXIT_CODE);
	uint32_t code;
	uint32_t signal;

	if (by && scan_word(&by, " by ") && parse_u32(by, &code))
		ending.cancelled_by = code;
	if (!text)
		return ending;
	if (!scan_u32(&text, &code) || !scan_char(&text, ':') || !scan_u32(&text, &signal)) {
		unreadable(cells, F_EXIT_CODE, "a code and signal such as 0:0");
		return ending;
	}
	/* A spreadsheet takes "0:9" for a time of day, and may write it as "12:09:00 AM". */
	ending.code = strcasestr(text, "AM") ? code % 12 : code;
	ending.signal = signal;
	return ending;
}

void cell_requested_memory(struct cells *cells, struct job *job)
{
	const char *text = cell_whole_text(cells, F_REQUESTED_MEMORY);
	amount bytes;

	/* Some releases print junk that ends in a question mark where there was no request. */
	if (!text || strchr(text, '?'))
		return;
	if (!scan_whole_size(&text, MIB, &bytes) ||
	    (*text && (!strchr("ncNC", *text) || text[1]))) {
		unreadable(cells, F_REQUESTED_MEMORY, "a size such as 4Gn or 16G");
		return;
	}
	job->requested_memory = bytes;
	job->requested_memory_per = !*text ? PER_JOB : (*text | 0x20) == 'n' ? PER_NODE : PER_CPU;
}

struct tres cell_tres(const struct cells *cells, enum field field, enum tres_meaning meaning)
{
	struct tres tres;

	/* A cut item ends in "+", which no value does, so it is passed over. */
	tres_from_text(&tres, cell_text(cells, field), meaning);
	return tres;
}
