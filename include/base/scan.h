/* Small steps for parsers. Each scan_ function moves the cursor only if it succeeds. */
#ifndef JEFF_BASE_SCAN_H
#define JEFF_BASE_SCAN_H

#include <stdbool.h>
#include <stdint.h>

#include "base/amount.h"

static inline bool is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

static inline bool is_letter(char byte)
{
	return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static inline bool is_blank(char byte)
{
	return byte == ' ' || byte == '\t' || byte == '\r';
}

static inline bool scan_char(const char **cursor, char byte)
{
	if (**cursor != byte)
		return false;
	++*cursor;
	return true;
}

/* For scan_u64(). The numbers of 20 digits that fit start with 1, and any such that wraps has
 * fewer. */
static inline bool digits_overflow(const char *first, const char *end, uint64_t wrapped)
{
	while (end - first >= 20 && *first == '0')
		first++;
	return end - first > 20 ||
	       (end - first == 20 && (*first != '1' || wrapped < UINT64_C(10000000000000000000)));
}

/* Decimal digits; fails on overflow. A listing spends more time here than anywhere else. */
static inline bool scan_u64(const char **cursor, uint64_t *number)
{
	const char *at = *cursor;
	uint64_t value = 0;

	for (uint64_t digit; (digit = (uint64_t)(unsigned char)*at - '0') <= 9; at++)
		value = value * 10 + digit;
	if (at == *cursor || digits_overflow(*cursor, at, value))
		return false;
	*cursor = at;
	*number = value;
	return true;
}

bool scan_u32(const char **cursor, uint32_t *number);
/* Digits with an optional fraction after a point or a decimal comma. */
bool scan_decimal(const char **cursor, amount *number);

/* `word`, in any case. Most calls fail at the first byte, before any other function could start. */
static inline bool scan_word(const char **cursor, const char *word)
{
	const char *at = *cursor;

	for (; *word; at++, word++)
		if (*at != *word && (!is_letter(*at) || (*at ^ *word) != 0x20))
			return false;
	*cursor = at;
	return true;
}

void scan_blanks(const char **cursor);

/* These take the whole of `text` or nothing. */
bool parse_u32(const char *text, uint32_t *number);
bool parse_decimal(const char *text, amount *number);

static inline bool starts_with(const char *text, const char *prefix)
{
	while (*prefix && *text == *prefix)
		text++, prefix++;
	return !*prefix;
}

/* Cuts blanks off the end, and returns the text after those at the start. */
char *trim(char *text);
void make_lower_case(char *text);

#endif
