/*
 * The least that any client must do: connect, run one query and read its rows.
 * With a query for one job it is the floor; with a query for many, the bare query.
 */
#include <mysql.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void turn_tls_off(MYSQL *db)
{
#ifdef MARIADB_PACKAGE_VERSION
	const my_bool off = 0;

	mysql_options(db, MYSQL_OPT_SSL_ENFORCE, &off);
	mysql_options(db, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &off);
#else
	const unsigned mode = SSL_MODE_DISABLED;

	mysql_options(db, MYSQL_OPT_SSL_MODE, &mode);
#endif
}

static bool run_and_discard(MYSQL *db, const char *query)
{
	MYSQL_RES *const rows = mysql_query(db, query) == 0 ? mysql_use_result(db) : NULL;

	if (!rows)
		return mysql_errno(db) == 0;
	while (mysql_fetch_row(rows))
		continue;

	const bool complete = mysql_errno(db) == 0;

	mysql_free_result(rows);
	return complete;
}

int main(int argc, char **argv)
{
	if (argc != 6) {
		fputs("usage: floor SOCKET USER PASSWORD DATABASE QUERY\n", stderr);
		return 2;
	}

	MYSQL *const db = mysql_init(NULL);

	if (!db) {
		fputs("floor: out of memory\n", stderr);
		return EXIT_FAILURE;
	}
	turn_tls_off(db);
	mysql_options(db, MYSQL_SET_CHARSET_NAME, "utf8mb4");

	const bool ok =
		mysql_real_connect(db, "localhost", argv[2], argv[3], argv[4], 0, argv[1], 0) &&
		run_and_discard(db, argv[5]);

	if (!ok)
		fprintf(stderr, "floor: %s\n", mysql_error(db));
	mysql_close(db);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
