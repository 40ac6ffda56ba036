#include "reader/database/catalog.h"

#include <search.h>
#include <stdlib.h>

#include "reader/database/encoding.h"
#include "reader/database/sql.h"

static const char *table_name(struct arena *arena, const char *cluster, const char *suffix)
{
	struct buffer quoted = {0};

	sql_add_identifier(&quoted, cluster, suffix);
	const char *const name = arena_copy(arena, quoted.bytes, quoted.length);
	buffer_free(&quoted);
	return name;
}

void catalog_add_cluster(struct catalog *catalog, const char *name, uint64_t protocol, bool deleted)
{
	struct arena *const arena = &catalog->arena;

	*LIST_ADD(&catalog->clusters) = (struct cluster){
		.name = arena_text(arena, name),
		.job_table = table_name(arena, name, "_job_table"),
		.step_table = table_name(arena, name, "_step_table"),
		.association_table = table_name(arena, name, "_assoc_table"),
		.release = protocol ? (unsigned)(protocol / 256) : RELEASE_UNKNOWN,
		.release_guessed = !protocol,
		.deleted = deleted,
	};
}

static void read_catalog_row(void *context, const char *const *cells)
{
	struct catalog *const catalog = context;
	const char *const name = cells[1] ? cells[1] : "";
	const uint64_t number = sql_number(cells[2]);

	/* Every row has it, which spares a query. From MariaDB 12 it is a word. */
	catalog->read_only = strcmp(cells[4], "0") != 0 && strcmp(cells[4], "OFF") != 0;
	if (*cells[0] == 'c')
		catalog_add_cluster(catalog, name, number, sql_number(cells[3]));
	else if (*cells[0] == 't')
		tres_ids_add(&catalog->tres, number, name);
	else
		*LIST_ADD(&catalog->qos) =
			(struct qos){number, encoding_copy_text(&catalog->arena, name)};
}

static void forget_choices(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->clusters.count; i++) {
		struct cluster *const cluster = &catalog->clusters.items[i];

		cluster->chosen = cluster->restricted = false;
		cluster->visible.count = 0;
	}
}

bool catalog_load(struct catalog *catalog, struct db *db, uint32_t needs)
{
	needs &= NEED_GPUS | NEED_QOS | NEED_QOS_IF_READABLE;
	if (catalog->clusters.count && !(needs & ~catalog->needs)) {
		forget_choices(catalog);
		return true;
	}
	catalog_free(catalog);
	*catalog = (struct catalog){.needs = needs};
	/* Tables made by different servers can have collations that a UNION refuses to mix. */
	buffer_add(&db->sql,
		   "SELECT 'c',CONVERT(name USING utf8mb4),rpc_version,deleted,@@read_only "
		   "FROM cluster_table");
	if (needs & NEED_GPUS)
		buffer_add(&db->sql,
			   " UNION ALL SELECT 't',CONVERT(CONCAT('gres/',name) USING utf8mb4),"
			   "id,0,@@read_only FROM tres_table WHERE type='gres'");
	if (needs & (NEED_QOS | NEED_QOS_IF_READABLE))
		buffer_add(&db->sql,
			   " UNION ALL SELECT 'q',CONVERT(name USING utf8mb4),id,0,@@read_only "
			   "FROM qos_table");
	return db_query(db, read_catalog_row, catalog) ||
	       ((needs & NEED_QOS_IF_READABLE) && db->handle &&
		catalog_load(catalog, db, needs & ~(uint32_t)NEED_QOS_IF_READABLE));
}

static bool fail_listing_clusters(const struct catalog *catalog, struct db *db, const char *unknown)
{
	struct buffer names = {0};

	for (size_t i = 0; i < catalog->clusters.count; i++)
		if (!catalog->clusters.items[i].deleted)
			buffer_add_item(&names, ", ", catalog->clusters.items[i].name);
	if (!names.length)
		error_set(&db->error, STATUS_FAILED,
			  "database '%s' has no cluster; check StorageLoc", db_name(db));
	else if (unknown)
		error_set(&db->error, STATUS_FAILED,
			  "unknown cluster '%.100s'; with -M or ClusterName, choose one of: %s",
			  unknown, buffer_text(&names));
	else
		error_set(&db->error, STATUS_FAILED,
			  "the database has several clusters; with -M or ClusterName, choose one "
			  "of: %s",
			  buffer_text(&names));
	buffer_free(&names);
	return false;
}

static bool choose_named(struct catalog *catalog, struct db *db, const char *name)
{
	for (size_t i = 0; i < catalog->clusters.count; i++) {
		if (strcmp(catalog->clusters.items[i].name, name) == 0) {
			catalog->clusters.items[i].chosen = true;
			return true;
		}
	}
	return fail_listing_clusters(catalog, db, name);
}

bool catalog_choose_clusters(struct catalog *catalog, struct db *db,
			     const struct selection *selection)
{
	const struct words *const names = &selection->lists[LIST_CLUSTERS];
	size_t active = 0;

	for (size_t i = 0; i < names->count; i++)
		if (!choose_named(catalog, db, names->items[i]))
			return false;
	if (names->count && !(selection->terms.flags & SELECT_ALL_CLUSTERS))
		return true;
	for (size_t i = 0; i < catalog->clusters.count; i++) {
		catalog->clusters.items[i].chosen |= !catalog->clusters.items[i].deleted;
		active += catalog->clusters.items[i].chosen;
	}
	return active == 1 || (active && (selection->terms.flags & SELECT_ALL_CLUSTERS)) ||
	       fail_listing_clusters(catalog, db, NULL);
}

/* With grants on single columns, the server reports a missing column as not granted. */
bool catalog_may_lack_column(const struct cluster *cluster, const struct db *db)
{
	return db->failure == DB_NO_SUCH_COLUMN ||
	       (db->failure == DB_NOT_GRANTED && cluster->release_guessed);
}

const char *catalog_qos(const struct catalog *catalog, uint64_t id)
{
	for (size_t i = 0; i < catalog->qos.count; i++)
		if (catalog->qos.items[i].id == id)
			return catalog->qos.items[i].name;
	return NULL;
}

static int compare_associations(const void *a, const void *b)
{
	return COMPARE(((const struct association *)a)->id, ((const struct association *)b)->id);
}

static struct association *find_association(const struct cluster *cluster, uint64_t id)
{
	struct association *const *const found = tfind(
		&(struct association){.id = id}, &cluster->associations, compare_associations);

	return found ? *found : NULL;
}

const struct association *catalog_association(const struct cluster *cluster, uint64_t id)
{
	return find_association(cluster, id);
}

static struct association *add_nameless(struct catalog *catalog, struct cluster *cluster,
					uint64_t id)
{
	struct association *const entry = arena_take(&catalog->arena, sizeof *entry);

	*entry = (struct association){.id = id};
	if (!tsearch(entry, &cluster->associations, compare_associations))
		alloc_failed();
	return entry;
}

void catalog_add_association(struct catalog *catalog, struct cluster *cluster, uint64_t id,
			     const char *const *names)
{
	struct association *entry = find_association(cluster, id);

	entry = entry ? entry : add_nameless(catalog, cluster, id);
	if (!entry->user && names[0] && *names[0])
		entry->user = encoding_copy_text(&catalog->arena, names[0]);
	if (!entry->account && names[1] && *names[1])
		entry->account = encoding_copy_text(&catalog->arena, names[1]);
}

struct association_reading {
	struct catalog *catalog;
	struct cluster *cluster;
};

static void read_association(void *context, const char *const *cells)
{
	const struct association_reading *const reading = context;

	catalog_add_association(reading->catalog, reading->cluster, sql_number(cells[0]),
				cells + 1);
}

bool catalog_load_associations(struct catalog *catalog, struct cluster *cluster, struct db *db,
			       const struct numbers *ids)
{
	struct association_reading reading = {catalog, cluster};
	struct numbers fresh = {0};

	for (size_t i = 0; i < ids->count; i++)
		if (!find_association(cluster, ids->items[i]))
			numbers_add(&fresh, add_nameless(catalog, cluster, ids->items[i])->id);
	if (!fresh.count)
		return true;
	buffer_printf(&db->sql, "SELECT id_assoc,`user`,acct FROM %s WHERE ",
		      cluster->association_table);
	sql_add_in(&db->sql, "id_assoc", &fresh);
	numbers_free(&fresh);
	return db_query(db, read_association, &reading);
}

static void leave_to_arena(void *entry)
{
	(void)entry;
}

void catalog_free(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->clusters.count; i++) {
		tdestroy(catalog->clusters.items[i].associations, leave_to_arena);
		numbers_free(&catalog->clusters.items[i].visible);
	}
	free(catalog->clusters.items);
	free(catalog->qos.items);
	free(catalog->tres.items);
	arena_free(&catalog->arena);
}
