/* Takes the place of connection.c in a build with MYSQL=no. */
#include "reader/database/connection.h"

bool db_query_column(struct db *db, const char *name_start, db_row_reader *reader, void *context)
{
	(void)name_start;
	(void)reader;
	(void)context;
	error_set(&db->error, STATUS_FAILED,
		  "this jeff was built with MYSQL=no, so it cannot read the database; use "
		  "--source=sacct, or build it again");
	db->error.unreachable = true;
	return false;
}

bool db_query_pair(struct db *db, const char *second, db_row_reader *reader, void *context)
{
	(void)second;
	return db_query(db, reader, context);
}

void db_disconnect(struct db *db)
{
	(void)db;
}

const char *db_name(const struct db *db)
{
	(void)db;
	return "";
}

bool db_is_encrypted(const struct db *db)
{
	(void)db;
	return false;
}

void db_thread_begin(void)
{
}

void db_thread_end(void)
{
}

void db_free(struct db *db)
{
	buffer_free(&db->sql);
}
