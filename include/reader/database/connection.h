/* The connection to the server: the only file that calls the client library. */
#ifndef JEFF_READER_DATABASE_CONNECTION_H
#define JEFF_READER_DATABASE_CONNECTION_H

#include <stdbool.h>

#include "base/buffer.h"
#include "config/settings.h"
#include "select/selection.h"

enum db_failure { DB_OTHER_FAILURE, DB_NO_SUCH_COLUMN, DB_NOT_GRANTED };

/* Set `settings` and zero the rest. One thread at a time may use it. */
struct db {
	const struct settings *settings;
	void *handle;
	/* For db_query_pair(), which tries only once to open it. */
	void *second_handle;
	bool second_refused;
	/* The host that last answered. */
	const char *host;
	/* If set, this is run once, while the server works on the next query. */
	struct errand meanwhile;
	/* The next query; db_query() empties it. */
	struct buffer sql;
	struct error error;
	enum db_failure failure;
};

/* A null cell is SQL's NULL. The cells last until the call returns. */
typedef void db_row_reader(void *context, const char *const *cells);

/*
 * Runs `sql`, connecting first if need be, and reads every row. The reader must not wait for
 * anything, since the query is open on the server until the last row. Its cells begin at the first
 * column whose name starts so; if there is none, it gets no rows.
 */
bool db_query_column(struct db *db, const char *name_start, db_row_reader *reader, void *context);

static inline bool db_query(struct db *db, db_row_reader *reader, void *context)
{
	return db_query_column(db, "", reader, context);
}

/*
 * The same for `sql` and then for `second`, unless that is empty. It runs meanwhile on another
 * connection, if the server allows one.
 */
bool db_query_pair(struct db *db, const char *second, db_row_reader *reader, void *context);
void db_disconnect(struct db *db);
const char *db_name(const struct db *db);
bool db_is_encrypted(const struct db *db);
/* Any thread but the main one calls these around its use of a connection. */
void db_thread_begin(void);
void db_thread_end(void);
void db_free(struct db *db);

#endif
