/*
 * A replica that is behind would show ended jobs as running, and lack new ones, with nothing in the
 * rows to tell by. So jeff asks it how far behind it is, and takes a late one for unreachable.
 */
#ifndef JEFF_READER_DATABASE_REPLICA_H
#define JEFF_READER_DATABASE_REPLICA_H

#include "base/amount.h"
#include "reader/database/connection.h"

/* So much is within the time that jeff waits for the records of a job that has just ended. */
#define REPLICA_SLACK_SECONDS 2.0

/*
 * False if the server is too far behind, or was lost. `lag` is unknown if it will not say, 0 if it
 * copies from nowhere, and UNLIMITED if it has stopped copying.
 */
bool replica_is_usable(struct db *db, amount *lag);
/* Has the next query go to StorageBackupHost. False if there is none, or this was it. */
bool replica_leave_for_backup(struct db *db);

#endif
