#include "reader/database/replica.h"

#include <string.h>

#include "reader/database/sql.h"

/* There is a row for each source. */
static void read_lag(void *context, const char *const *cells)
{
	amount *const lag = context;

	*lag = larger(*lag, cells[0] ? (amount)sql_number(cells[0]) : UNLIMITED);
}

bool replica_is_usable(struct db *db, amount *lag)
{
	*lag = 0;
	/* MariaDB and MySQL each read only their own comment, and end the column's name their way.
	 */
	buffer_add(&db->sql, "SHOW /*M! ALL SLAVES STATUS */ /*!80022 REPLICA STATUS */");
	if (!db_query_column(db, "Seconds_Behind_", read_lag, lag)) {
		*lag = UNKNOWN;
		return !db->error.unreachable;
	}
	if (*lag <= REPLICA_SLACK_SECONDS)
		return true;
	if (*lag < UNLIMITED)
		error_set(&db->error, STATUS_FAILED,
			  "the replica at %s is %.0f seconds behind the database; if that lasts, "
			  "tell its administrator",
			  db->host, *lag);
	else
		error_set(&db->error, STATUS_FAILED,
			  "the replica at %s has stopped copying the database; tell its "
			  "administrator",
			  db->host);
	db->error.unreachable = true;
	return false;
}

bool replica_leave_for_backup(struct db *db)
{
	const char *const backup = db->settings->text[SETTING_STORAGE_BACKUP_HOST];

	if (!backup || strcmp(db->host, backup) == 0)
		return false;
	db_disconnect(db);
	db->host = backup;
	return true;
}
