#include "base/scan.h"

#include <string.h>

bool scan_u32(const char **cursor, uint32_t *number)
{
	const char *at = *cursor;
	uint64_t wide;

	if (!scan_u64(&at, &wide) || wide > UINT32_MAX)
		return false;
	*cursor = at;
	*number = (uint32_t)wide;
	return true;
}

bool scan_decimal(const char **cursor, amount *number)
{
	uint64_t whole;
	amount fraction = 0;
	amount scale = 1;

	if (!scan_u64(cursor, &whole))
		return false;
	const char *at = *cursor;
	if ((*at == '.' || *at == ',') && is_digit(at[1])) {
		for (at++; is_digit(*at); at++) {
			if (scale < 1e15) {
				fraction = fraction * 10 + (*at - '0');
				scale *= 10;
			}
		}
	}
	*cursor = at;
	*number = ((amount)whole * scale + fraction) / scale;
	return true;
}

void scan_blanks(const char **cursor)
{
	while (is_blank(**cursor))
		++*cursor;
}

bool parse_u32(const char *text, uint32_t *number)
{
	uint32_t value;

	if (!scan_u32(&text, &value) || *text)
		return false;
	*number = value;
	return true;
}

bool parse_decimal(const char *text, amount *number)
{
	amount value;

	if (!scan_decimal(&text, &value) || *text)
		return false;
	*number = value;
	return true;
}

char *trim(char *text)
{
	while (is_blank(*text))
		text++;
	char *end = text + strlen(text);
	while (end > text && is_blank(end[-1]))
		*--end = '\0';
	return text;
}

void make_lower_case(char *text)
{
	for (; *text; text++)
		if (is_letter(*text))
			*text |= 0x20;
}
