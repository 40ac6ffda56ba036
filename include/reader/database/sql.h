/* Pieces of SQL. A caller's text reaches the server only as a pattern of harmless characters. */
#ifndef JEFF_READER_DATABASE_SQL_H
#define JEFF_READER_DATABASE_SQL_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/numbers.h"
#include "base/words.h"
#include "reader/database/connection.h"

void sql_add_identifier(struct buffer *sql, const char *name, const char *suffix);
/* "(column IN (...))", which is false for an empty list. */
void sql_add_in(struct buffer *sql, const char *column, const struct numbers *values);
/*
 * "(column LIKE ... OR ...)", true for at least whatever the names or globs match, so the caller
 * must check the rows. `around` is put at both ends of each pattern.
 */
void sql_add_like(struct buffer *sql, const char *column, const struct words *globs,
		  const char *around);

/* A row reader that adds the first cell, unless it is NULL, to a struct numbers. */
void sql_read_number(void *numbers, const char *const *cells);
/* A cell as a number; 0 if it is NULL or negative. */
uint64_t sql_number(const char *cell);

#endif
