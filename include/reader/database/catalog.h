/* The small tables that give meaning to a job's numbers: clusters, TRES, QOS and associations. */
#ifndef JEFF_READER_DATABASE_CATALOG_H
#define JEFF_READER_DATABASE_CATALOG_H

#include "base/arena.h"
#include "base/numbers.h"
#include "reader/database/connection.h"
#include "select/selection.h"
#include "slurm/tres.h"

/* Slurm's protocol versions over 256. */
enum release {
	RELEASE_20_11 = 36,
	RELEASE_21_08 = 37,
	RELEASE_23_02 = 39,
	RELEASE_23_11 = 40,
	RELEASE_24_05 = 41,
	RELEASE_24_11 = 42,
	RELEASE_26_05 = 45,
	RELEASE_UNKNOWN = 255,
};

struct association {
	uint64_t id;
	/* Null where Slurm has none. */
	const char *user;
	const char *account;
};

struct cluster {
	const char *name;
	/* Quoted, ready for SQL. */
	const char *job_table;
	const char *step_table;
	const char *association_table;
	/*
	 * The controller's release. The schema is at least as new, and newer columns stay empty
	 * until the controller catches up. Lowered if a query finds a column missing.
	 */
	unsigned release;
	/* The controller has never registered, so `release` is only an upper bound. */
	bool release_guessed;
	/* The account may not read the steps' submit lines, which jeff can do without. */
	bool lacks_step_lines;
	/* Likewise for the names of the jobs' output files. */
	bool lacks_output_files;
	bool deleted;
	bool chosen;
	/* PrivateData applies, and only jobs of the `visible` associations may be shown. */
	bool restricted;
	struct numbers visible;
	void *associations;
};

/* A zeroed struct is empty. */
struct catalog {
	struct {
		struct cluster *items;
		size_t count;
		size_t capacity;
	} clusters;
	struct {
		struct qos {
			uint64_t id;
			const char *name;
		} * items;
		size_t count;
		size_t capacity;
	} qos;
	struct tres_ids tres;
	/* The server takes no writes, so it may be a replica. */
	bool read_only;
	/* What it was loaded for. */
	uint32_t needs;
	struct arena arena;
};

/* One round trip, or none if it has what is needed. No cluster is then chosen or restricted. */
bool catalog_load(struct catalog *catalog, struct db *db, uint32_t needs);
/* `protocol` is its rpc_version, or 0 if its controller has never registered. */
void catalog_add_cluster(struct catalog *catalog, const char *name, uint64_t protocol,
			 bool deleted);
/* Marks the clusters that the selection names, or else the only one. */
bool catalog_choose_clusters(struct catalog *catalog, struct db *db,
			     const struct selection *selection);
/* Whether the last query failed over a column that the cluster's release may simply not have. */
bool catalog_may_lack_column(const struct cluster *cluster, const struct db *db);
const char *catalog_qos(const struct catalog *catalog, uint64_t id);
/* Fetches those of `ids` that have not been seen. Doing so costs less than a join. */
bool catalog_load_associations(struct catalog *catalog, struct cluster *cluster, struct db *db,
			       const struct numbers *ids);
/* For a query that brought them along: `names` are the user and the account, or nulls. */
void catalog_add_association(struct catalog *catalog, struct cluster *cluster, uint64_t id,
			     const char *const *names);
/* Null if it has not been loaded. */
const struct association *catalog_association(const struct cluster *cluster, uint64_t id);
void catalog_free(struct catalog *catalog);

#endif
