#include "reader/database/window.h"

#include <stdlib.h>

#include "reader/database/rows.h"
#include "reader/database/sql.h"
#include "reader/database/uids.h"

/* The most index entries that choosing between two indexes will count. */
enum { COUNT_LIMIT = 128000 };
/* Keys follow submit time, not end time, so it takes many, sorted, to make dense ranges. */
enum { FIRST_KEYS = PAGE_JOBS, KEYS_AT_ONCE = 128 * PAGE_JOBS };
/* Where under one row in so many meets the condition, keys are sifted until enough have passed. */
enum { THIN_ONE_IN = 16, ENOUGH_SIFTED = PAGE_JOBS / 4 };

/* A search that need not find every job looks at this many for each one that it wants. */
enum { EARLIER_FOR_EACH_WANTED = 5, LATER_FOR_EACH_WANTED = 1 };
/* Jobs that are still running must not crowd out those that ended. */
enum { WANTED_FOR_EACH_UNFINISHED = 5 };

/* A row with no end may be that of a job which ended all the same, but is no use as a past run. */
static void add_time_condition(const struct selection_terms *terms, struct buffer *sql)
{
	const amount since = larger(terms->since, 1);

	if (known(terms->until) && terms->enough)
		buffer_printf(sql, "j.time_end>=%.0f AND j.time_end<%.0f", since, terms->until);
	else if (known(terms->until))
		buffer_printf(sql,
			      "(j.time_end=0 AND j.time_eligible<%.0f OR j.time_end>=%.0f AND "
			      "j.time_end<%.0f)",
			      terms->until, since, terms->until);
	else
		buffer_printf(sql, "(j.time_end=0 OR j.time_end>=%.0f)", since);
}

static void add_and(struct buffer *condition)
{
	buffer_add(condition, condition->length ? " AND " : "");
}

static void add_names(struct buffer *condition, const char *column, const struct words *names,
		      const char *around)
{
	if (names->count) {
		add_and(condition);
		sql_add_like(condition, column, names, around);
	}
}

static void add_states(struct buffer *condition, uint32_t unwanted)
{
	struct numbers stored = {0};

	for (enum state state = STATE_PENDING; state < STATE_COUNT; state++)
		if (unwanted & STATE_BIT(state))
			numbers_add(&stored, state_to_stored(state));
	if (stored.count) {
		add_and(condition);
		buffer_add(condition, "NOT ");
		sql_add_in(condition, "j.state", &stored);
	}
	numbers_free(&stored);
}

/* Adds each of `names` to `globs`, between two texts. */
static void add_globs(struct words *globs, const char *before, const struct words *names,
		      const char *after)
{
	struct buffer glob = {0};

	for (size_t i = 0; i < names->count; i++) {
		buffer_printf(&glob, "%s%s%s", before, names->items[i], after);
		words_add_buffer(globs, &glob);
	}
}

/* Every place where job_rule() looks. Snakemake's submit line may list all the rules of the
 * workflow, so there the name alone would narrow nothing. */
static void add_rules(struct buffer *condition, const struct cluster *cluster,
		      const struct words *rules)
{
	struct words marked = {0};

	/* With no release, it is not known whether there are submit lines. */
	if (!rules->count || cluster->release_guessed)
		return;
	if (cluster->release >= RELEASE_21_08) {
		add_globs(&marked, "rule_", rules, "");
		add_globs(&marked, "/snakejob.", rules, ".");
	}
	add_and(condition);
	buffer_add(condition, "(");
	sql_add_like(condition, "CONCAT_WS(' ',j.job_name,j.derived_es)", rules, "%");
	buffer_add(condition, " OR ");
	sql_add_like(condition, "j.submit_line", &marked, "%");
	buffer_add(condition, ")");
	words_free(&marked);
}

static void add_directories(struct buffer *condition, const struct words *directories)
{
	struct words globs = {0};

	add_globs(&globs, "", directories, "*");
	add_names(condition, "j.work_dir", &globs, "");
	words_free(&globs);
}

static void add_filters(struct buffer *condition, const struct fetch *fetch)
{
	const struct words *const lists = fetch->selection->lists;

	add_states(condition, fetch->selection->terms.unwanted_states);
	add_names(condition, "j.job_name", &lists[LIST_NAMES], "");
	add_names(condition, "j.`partition`", &lists[LIST_PARTITIONS], "%");
	add_directories(condition, &lists[LIST_DIRECTORIES]);
	/* Names narrow the search enough, and spare the server reading every submit line. */
	if (!lists[LIST_NAMES].count)
		add_rules(condition, fetch->cluster, &lists[LIST_RULES]);
	if (lists[LIST_QOS].count) {
		add_and(condition);
		buffer_add(condition, "j.id_qos+0 IN (SELECT id FROM qos_table WHERE ");
		sql_add_like(condition, "name", &lists[LIST_QOS], "");
		buffer_add(condition, ")");
	}
}

static bool walk_by_user(struct walk *walk, const struct fetch *fetch)
{
	const struct selection *const selection = fetch->selection;
	struct numbers uids = {0};

	numbers_merge(&uids, &selection->uids);
	const bool found = selection_has_near_uid(selection) || uids_find(fetch, &uids);

	numbers_sort(&uids);
	walk->index = WALK_BY_USER;
	walk->finished = !uids.count;
	buffer_add(&walk->range, " AND ");
	sql_add_in(&walk->range, "j.id_user", &uids);
	numbers_free(&uids);
	return found;
}

/* Swaps the walks if `other` has fewer entries, counting up to a limit that grows in turn. */
static bool prefer_shorter(struct walk *walk, struct walk *other, const struct fetch *fetch)
{
	bool longer = true;

	for (size_t count = PAGE_JOBS; longer && count <= COUNT_LIMIT; count *= 4) {
		bool other_longer = true;
		if (!walk_is_longer_than(walk, fetch->db, fetch->cluster, count, &longer) ||
		    (longer &&
		     !walk_is_longer_than(other, fetch->db, fetch->cluster, count, &other_longer)))
			return false;
		if (!other_longer) {
			const struct walk longer_walk = *walk;
			*walk = *other;
			*other = longer_walk;
			break;
		}
	}
	return true;
}

/* An account has no index of its own, but its associations do. A job with none has id 0. */
static bool find_associations(const struct fetch *fetch, struct numbers *ids)
{
	numbers_add(ids, 0);
	buffer_printf(&fetch->db->sql, "SELECT id_assoc FROM %s WHERE ",
		      fetch->cluster->association_table);
	sql_add_like(&fetch->db->sql, "acct", &fetch->selection->lists[LIST_ACCOUNTS], "");
	return db_query(fetch->db, sql_read_number, ids);
}

static bool narrow_to_associations(struct window_plan *plan, const struct fetch *fetch,
				   const struct numbers *ids)
{
	struct walk other = {.index = WALK_BY_ASSOCIATION};

	sql_add_in(&other.range, "j.id_assoc", ids);
	const bool compared = prefer_shorter(&plan->walk, &other, fetch);
	/* The range of the index that is not walked becomes a condition on the rows. */
	add_and(&plan->condition);
	buffer_add(&plan->condition, buffer_text(&other.range));
	walk_free(&other);
	return compared;
}

static bool read_keys_near(struct window_plan *plan, const struct fetch *fetch)
{
	const struct selection_terms *const terms = &fetch->selection->terms;
	const char *const table = fetch->cluster->job_table;
	struct buffer *const sql = &fetch->db->sql;
	const size_t enough = terms->enough < PAGE_JOBS ? terms->enough : PAGE_JOBS;
	/* The first is for jobs that have not ended, of which the oldest tell the most. */
	const struct {
		amount after;
		amount to;
		const char *order;
		size_t entries;
		size_t rows;
	} sides[] = {{-1, 0, "j.time_eligible", enough * LATER_FOR_EACH_WANTED,
		      enough / WANTED_FOR_EACH_UNFINISHED},
		     {0, terms->near, "j.time_end DESC", enough * EARLIER_FOR_EACH_WANTED, enough},
		     {terms->near, or_else(terms->until, UINT32_MAX), "j.time_end",
		      enough * LATER_FOR_EACH_WANTED, enough}};
	const size_t first = known(terms->until);

	if (terms->unwanted_array) {
		add_and(&plan->condition);
		buffer_printf(&plan->condition, "j.id_array_job<>%u", terms->unwanted_array);
	}
	buffer_add(sql, "SELECT job_db_inx FROM (");
	for (size_t i = first; i < COUNT_OF(sides); i++)
		buffer_printf(
			sql,
			"%s(SELECT j.job_db_inx,IF(j.time_end,ABS(CAST(j.time_end AS "
			"SIGNED)-%.0f),0) apart FROM "
			"(SELECT j.job_db_inx FROM %s j FORCE INDEX(sacct_def2) "
			"WHERE %s AND j.time_end BETWEEN %.0f AND %.0f ORDER BY %s LIMIT %zu) near "
			"STRAIGHT_JOIN %s j FORCE INDEX(PRIMARY) ON j.job_db_inx=near.job_db_inx "
			"WHERE j.time_start>0%s%s LIMIT %zu)",
			i > first ? " UNION ALL " : "", terms->near, table,
			buffer_text(&plan->walk.range), sides[i].after + 1, sides[i].to,
			sides[i].order, sides[i].entries, table,
			plan->condition.length ? " AND " : "", buffer_text(&plan->condition),
			sides[i].rows);
	buffer_printf(sql, ") found ORDER BY apart LIMIT %zu", enough);
	plan->walk.finished = true;
	plan->condition.length = 0;
	const bool read = db_query(fetch->db, sql_read_number, &plan->keys);

	numbers_sort(&plan->keys);
	return read;
}

static bool begin(struct window_plan *plan, const struct fetch *fetch)
{
	const struct words *const lists = fetch->selection->lists;
	struct numbers associations = {0};
	bool planned = true;

	plan->begun = true;
	plan->walk.index = WALK_BY_END;
	add_time_condition(&fetch->selection->terms, &plan->walk.range);
	add_filters(&plan->condition, fetch);
	if (lists[LIST_USERS].count)
		planned = walk_by_user(&plan->walk, fetch);
	if (planned && fetch->selection->terms.enough && plan->walk.index == WALK_BY_USER &&
	    !plan->walk.finished)
		return read_keys_near(plan, fetch);
	if (planned && lists[LIST_ACCOUNTS].count)
		planned = find_associations(fetch, &associations) &&
			  narrow_to_associations(plan, fetch, &associations);
	else if (planned && fetch->cluster->restricted && !lists[LIST_USERS].count)
		planned = narrow_to_associations(plan, fetch, &fetch->cluster->visible);
	numbers_free(&associations);
	return planned;
}

/* The keys for one page, after the first `skipped` of those that have not been fetched. */
static struct numbers next_keys(const struct window_plan *plan, const struct fetch *fetch,
				size_t skipped)
{
	const size_t left = plan->keys.count - plan->fetched - skipped;

	return (struct numbers){.items = plan->keys.items + plan->fetched + skipped,
				.count = left < fetch->page_size ? left : fetch->page_size};
}

/* A job with several rows is delivered only by the page whose keys include its last row. */
static enum fetched load_keys(struct window_plan *plan, struct fetch *fetch, struct page *page,
			      const struct numbers *keys, size_t keys_covered)
{
	const uint32_t needs = fetch->selection->terms.needs | NEED_RUN;

	if (!page_load_keys(page, fetch, needs, keys, buffer_text(&plan->condition)))
		return FETCH_FAILED;
	plan->thin = plan->condition.length && page->jobs.count < keys_covered / THIN_ONE_IN;
	/* The other runs of a job that was found near a moment were found with it. */
	if (!fetch->selection->terms.enough &&
	    !repeated_ids_complete(&plan->repeated_ids, fetch, page))
		return FETCH_FAILED;
	const enum fetched result = page_finish(page, fetch);
	page_keep_keys(page, keys);
	plan->fetched += result == FETCH_DONE ? keys_covered : 0;
	return result;
}

/* The order that a page for each stretch of keys would give. `starts` has their first keys. */
static int compare_sifted(const void *left, const void *right, void *starts)
{
	const struct numbers *const bounds = starts;
	const struct job *const a = left;
	const struct job *const b = right;

	for (size_t i = 0; i < bounds->count; i++)
		if ((a->key < bounds->items[i]) != (b->key < bounds->items[i]))
			return COMPARE(a->key, b->key);
	return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->submit, b->submit);
}

/* Makes one page of many that would be nearly empty, and reads no more than keys to find it. */
static enum fetched load_sifted(struct window_plan *plan, struct fetch *fetch, struct page *page)
{
	struct numbers starts = {0};
	struct numbers passed = {0};
	size_t sifted = 0;
	bool read = true;

	while (read && passed.count < ENOUGH_SIFTED && plan->fetched + sifted < plan->keys.count) {
		const struct numbers keys = next_keys(plan, fetch, sifted);
		numbers_add(&starts, keys.items[0]);
		read = page_sift_keys(fetch, &keys, buffer_text(&plan->condition), &passed);
		sifted += keys.count;
	}
	const enum fetched result =
		read ? load_keys(plan, fetch, page, &passed, sifted) : FETCH_FAILED;

	if (page->jobs.count)
		qsort_r(page->jobs.items, page->jobs.count, sizeof *page->jobs.items,
			compare_sifted, &starts);
	/* Taken one at a time, the same stretches may not have too many steps. */
	if (result == FETCH_TOO_MANY_STEPS) {
		plan->thin = false;
		fetch->page_size = PAGE_JOBS;
	}
	numbers_free(&starts);
	numbers_free(&passed);
	return result;
}

static enum fetched load_page(struct window_plan *plan, struct fetch *fetch, struct page *page)
{
	const struct numbers keys = next_keys(plan, fetch, 0);

	if (plan->thin && fetch->page_size == PAGE_JOBS)
		return load_sifted(plan, fetch, page);
	return load_keys(plan, fetch, page, &keys, keys.count);
}

bool window_next_page(struct window_plan *plan, struct fetch *fetch, struct page *page)
{
	const size_t keys_wanted = plan->begun ? KEYS_AT_ONCE : FIRST_KEYS;

	if (!plan->begun && !begin(plan, fetch))
		return false;
	if (plan->fetched == plan->keys.count) {
		plan->fetched = 0;
		if (!walk_read_keys(&plan->walk, fetch->db, fetch->cluster, keys_wanted,
				    &plan->keys))
			return false;
	}
	const bool loaded = !plan->keys.count || load_page(plan, fetch, page) != FETCH_FAILED;
	plan->finished = plan->walk.finished && plan->fetched == plan->keys.count;
	return loaded;
}

void window_free(struct window_plan *plan)
{
	walk_free(&plan->walk);
	buffer_free(&plan->condition);
	repeated_ids_free(&plan->repeated_ids);
	numbers_free(&plan->keys);
	*plan = (struct window_plan){0};
}
