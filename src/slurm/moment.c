#include "slurm/moment.h"

#include <strings.h>
#include <time.h>

#include "base/scan.h"
#include "slurm/units.h"

/* The end of the year 9999. */
#define LAST_MOMENT 253402300799.0

struct date {
	uint32_t year;
	uint32_t month;
	uint32_t day;
};

static struct tm local_time(amount moment)
{
	const time_t when = (time_t)smaller(not_negative(moment), LAST_MOMENT);
	struct tm parts = {0};

	localtime_r(&when, &parts);
	return parts;
}

static struct date date_of(amount moment)
{
	const struct tm parts = local_time(moment);

	return (struct date){(uint32_t)parts.tm_year + 1900, (uint32_t)parts.tm_mon + 1,
			     (uint32_t)parts.tm_mday};
}

/* Seconds since the epoch if the date were in UTC; UNKNOWN if there is no such date. */
static amount midnight_in_utc(uint32_t year, uint32_t month, uint32_t day)
{
	static const uint32_t days_before[] = {0,   31,	 59,  90,  120, 151, 181,
					       212, 243, 273, 304, 334, 365};
	const uint32_t leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

	if (year < 1970 || year > 9999 || month < 1 || month > 12 || day < 1 ||
	    day > days_before[month] - days_before[month - 1] + (month == 2 ? leap : 0))
		return UNKNOWN;
	const uint32_t leap_days = (year - 1969) / 4 - (year - 1901) / 100 + (year - 1601) / 400;
	return DAY * ((year - 1970) * 365 + leap_days + days_before[month - 1] +
		      (month > 2 ? leap : 0) + day - 1);
}

/* mktime() checks the zone's file on each call, which would be most of the time to read a paste. */
amount moment_of(uint32_t year, uint32_t month, uint32_t day, amount seconds_into_day)
{
	static amount cached_quarter = -1;
	static amount cached_offset;
	const amount as_utc = midnight_in_utc(year, month, day) + seconds_into_day;
	const amount quarter = round_down(as_utc / (15 * MINUTE));

	if (known(as_utc) && quarter != cached_quarter) {
		const amount guess = as_utc - (amount)local_time(as_utc).tm_gmtoff;
		cached_offset = (amount)local_time(guess).tm_gmtoff;
		cached_quarter = quarter;
	}
	return as_utc - cached_offset;
}

bool moment_scan_time_of_day(const char **cursor, amount *seconds, bool *has_seconds)
{
	const char *at = *cursor;
	uint32_t hour;
	uint32_t minute;
	amount second = 0;

	if (!scan_u32(&at, &hour) || !scan_char(&at, ':') || !scan_u32(&at, &minute))
		return false;
	const bool third_field = scan_char(&at, ':');
	if (third_field && !scan_decimal(&at, &second))
		return false;
	const char *suffix = at;
	scan_blanks(&suffix);
	const bool afternoon = *suffix && scan_word(&suffix, "PM");
	if (afternoon || (*suffix && scan_word(&suffix, "AM"))) {
		hour = hour > 12 ? 24 : hour % 12 + (afternoon ? 12 : 0);
		at = suffix;
	}
	if (hour > 23 || minute > 59 || second >= 61)
		return false;
	if (has_seconds)
		*has_seconds = third_field;
	*cursor = at;
	*seconds = hour * HOUR + minute * MINUTE + second;
	return true;
}

static amount on_day(struct date date, amount seconds)
{
	return moment_of(date.year, date.month, date.day, seconds);
}

static amount parse_named(const char *text, amount now)
{
	static const struct {
		const char *name;
		amount time;
	} names[] = {
		{"today", 0},	     {"midnight", 0},	     {"tomorrow", DAY},
		{"yesterday", -DAY}, {"noon", 12 * HOUR},    {"elevenses", 11 * HOUR},
		{"fika", 15 * HOUR}, {"teatime", 16 * HOUR},
	};
	amount time;

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (strcasecmp(text, names[i].name) == 0)
			return on_day(date_of(now), names[i].time);
	if (moment_scan_time_of_day(&text, &time, NULL) && !*text)
		return on_day(date_of(now), time);
	return UNKNOWN;
}

/* now[{+|-}N[unit]], or uts and seconds since the epoch. */
static amount parse_counted(const char *text, amount now)
{
	amount span;

	if (scan_word(&text, "uts"))
		return parse_decimal(text, &span) ? span : UNKNOWN;
	if (!scan_word(&text, "now"))
		return UNKNOWN;
	if (!*text)
		return now;
	const amount sign = scan_char(&text, '-') ? -1 : scan_char(&text, '+') ? 1 : UNKNOWN;
	if (!span_scan_with_unit(&text, &span) && !scan_decimal(&text, &span))
		return UNKNOWN;
	return *text ? UNKNOWN : now + sign * span;
}

/* "7d", "1d12h" or "d=2,h=1". */
static amount parse_ago(const char *text, amount now)
{
	do {
		amount span;
		uint32_t count = 1;
		if (!span_scan_with_unit(&text, &span) &&
		    !(span_scan_unit(&text, &span) && scan_char(&text, '=') &&
		      scan_u32(&text, &count)))
			return UNKNOWN;
		now -= span * count;
	} while (scan_char(&text, ',') || *text);
	return now;
}

static bool scan_two_digits(const char **cursor, uint32_t *number)
{
	const char *const at = *cursor;

	if (!is_digit(at[0]) || !is_digit(at[1]))
		return false;
	*number = (uint32_t)((at[0] - '0') * 10 + (at[1] - '0'));
	*cursor += 2;
	return true;
}

/* MMDD[YY], MM/DD[/YY] or MM.DD[.YY]. Without a year, a month still to come is last year's. */
static bool scan_short_date(const char **cursor, amount now, struct date *date)
{
	const struct date today = date_of(now);

	if (!scan_two_digits(cursor, &date->month))
		return false;
	const char separator = **cursor;
	const bool separated = scan_char(cursor, '/') || scan_char(cursor, '.');
	if (!scan_two_digits(cursor, &date->day))
		return false;
	date->year = today.year - (date->month > today.month);
	if (separated ? !scan_char(cursor, separator) : !is_digit(**cursor))
		return true;
	if (!scan_two_digits(cursor, &date->year))
		return false;
	date->year += 2000;
	return true;
}

static bool scan_iso_date(const char **cursor, struct date *date)
{
	const char *at = *cursor;

	if (!scan_u32(&at, &date->year) || !scan_char(&at, '-') || !scan_u32(&at, &date->month) ||
	    !scan_char(&at, '-') || !scan_u32(&at, &date->day))
		return false;
	*cursor = at;
	return true;
}

/* "Z", "+02:00" or "-0500", as seconds ahead of UTC. */
static amount parse_offset(const char *text)
{
	uint32_t hours;
	uint32_t minutes = 0;

	if (strcasecmp(text, "Z") == 0)
		return 0;
	const amount sign = scan_char(&text, '-') ? -1 : scan_char(&text, '+') ? 1 : UNKNOWN;
	if (!scan_two_digits(&text, &hours))
		return UNKNOWN;
	scan_char(&text, ':');
	scan_two_digits(&text, &minutes);
	return *text ? UNKNOWN : sign * (hours * HOUR + minutes * MINUTE);
}

static amount parse_dated(const char *text, amount now)
{
	struct date date;
	amount time = 0;

	if (!scan_iso_date(&text, &date) && !scan_short_date(&text, now, &date))
		return UNKNOWN;
	if (*text && (!strchr("Tt -", *text++) || !moment_scan_time_of_day(&text, &time, NULL)))
		return UNKNOWN;
	if (*text)
		return midnight_in_utc(date.year, date.month, date.day) + time - parse_offset(text);
	return on_day(date, time);
}

bool moment_parse(const char *text, amount now, amount *moment)
{
	static amount (*const forms[])(const char *, amount) = {parse_dated, parse_named,
								parse_counted, parse_ago};

	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		const amount parsed = forms[i](text, now);
		if (parsed <= LAST_MOMENT) {
			*moment = round_down(not_negative(parsed));
			return true;
		}
	}
	return false;
}

void moment_add(struct buffer *out, amount moment, const char *format)
{
	enum { ROOM = 64 };
	const struct tm parts = local_time(moment);

	out->length += strftime(buffer_reserve(out, ROOM), ROOM, format, &parts);
}

void moment_add_iso(struct buffer *out, amount moment)
{
	const struct tm parts = local_time(moment);
	const int offset = (int)(parts.tm_gmtoff < 0 ? -parts.tm_gmtoff : parts.tm_gmtoff) / 60;
	const int fields[] = {parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min,
			      parts.tm_sec,	offset / 60,   offset % 60};
	const char *const separators = parts.tm_gmtoff < 0 ? "--T::-:" : "--T::+:";

	buffer_add_number(out, (uint64_t)parts.tm_year + 1900);
	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		buffer_add_char(out, separators[i]);
		buffer_add_padded_number(out, (uint64_t)fields[i], 2);
	}
}
