#include "reader/database/sql.h"

#include "base/scan.h"

/* MariaDB turns a list of 1000 values into a temporary table. */
enum { IN_LIST_LIMIT = 999 };

void sql_add_identifier(struct buffer *sql, const char *name, const char *suffix)
{
	buffer_add_char(sql, '`');
	for (; *name; name++)
		buffer_add_bytes(sql, *name == '`' ? "``" : name, *name == '`' ? 2 : 1);
	buffer_add(sql, suffix);
	buffer_add_char(sql, '`');
}

/*
 * A list that mixes values above and below 2^63 makes MariaDB read the whole table. Keys do so at
 * a site that has jobs from both before and after the SLUIDs of 24.11.
 */
void sql_add_in(struct buffer *sql, const char *column, const struct numbers *values)
{
	size_t listed = 0;

	for (size_t i = 0; i < values->count; i++, listed++) {
		if (listed == IN_LIST_LIMIT ||
		    (i && (values->items[i] ^ values->items[i - 1]) >> 63))
			listed = 0;
		if (listed)
			buffer_add_char(sql, ',');
		else
			buffer_printf(sql, "%s%s IN (", i ? ") OR " : "(", column);
		buffer_add_number(sql, values->items[i]);
	}
	buffer_add(sql, values->count ? "))" : "(FALSE)");
}

/* Every other byte becomes a wildcard, so nothing needs escaping under any SQL mode or charset. */
static void add_pattern(struct buffer *sql, const char *glob)
{
	for (; *glob && *glob != '['; glob++) {
		if (is_letter(*glob) || is_digit(*glob) || strchr("-_.:+=@/", *glob))
			buffer_add_char(sql, *glob);
		else if (sql->bytes[sql->length - 1] != '%')
			buffer_add_char(sql, '%');
	}
	if (*glob)
		buffer_add_char(sql, '%');
}

void sql_add_like(struct buffer *sql, const char *column, const struct words *globs,
		  const char *around)
{
	for (size_t i = 0; i < globs->count; i++) {
		buffer_printf(sql, "%s%s LIKE '%s", i ? " OR " : "(", column, around);
		add_pattern(sql, globs->items[i]);
		buffer_printf(sql, "%s'", around);
	}
	buffer_add(sql, globs->count ? ")" : "(FALSE)");
}

void sql_read_number(void *numbers, const char *const *cells)
{
	if (cells[0])
		numbers_add(numbers, sql_number(cells[0]));
}

uint64_t sql_number(const char *cell)
{
	uint64_t number = 0;

	if (cell)
		scan_u64(&cell, &number);
	return number;
}
