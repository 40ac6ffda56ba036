#include "reader/database/window.h"

#include "reader/database/keys.h"
#include "reader/database/page_runs.h"
#include "reader/database/rows.h"
#include "reader/database/sql.h"
#include "reader/database/uids.h"

/* In choosing between two indexes: the most entries to count in each, and in one query. */
enum { COUNT_LIMIT = 128000, COUNTED_AT_ONCE = 4 * PAGE_JOBS };
/* Keys follow submit time, not end time, so it takes many, sorted, to make dense ranges. */
enum { FIRST_KEYS = PAGE_JOBS, KEYS_AT_ONCE = 128 * PAGE_JOBS };
/* Where under one row in so many meets the condition, keys are sifted before rows are fetched. */
enum { THIN_ONE_IN = 16 };
/* The rows of a window lie together, so several are sifted for the cost of looking up one. */
enum { SIFTED_FOR_ONE_LOOK_UP = 4 };
/* Walking and sifting cost half as much again for each row as a scan of the table does. */
#define SHARE_FOR_SCAN (2.0 / 3)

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

/* Swaps the walks if `other` costs less. Copies of the two race to their ends. */
static bool prefer_shorter(struct walk *walk, struct walk *other, const struct fetch *fetch)
{
	struct walk first = *walk;
	struct walk second = *other;
	const size_t pace = walk->index == WALK_BY_END ? SIFTED_FOR_ONE_LOOK_UP : 1;

	for (size_t counted = 0; counted < COUNT_LIMIT && !first.finished && !second.finished;) {
		const size_t count =
			counted < COUNTED_AT_ONCE ? counted + PAGE_JOBS : COUNTED_AT_ONCE;

		if (!walk_skip(&first, fetch->db, fetch->cluster, count * pace) ||
		    (!first.finished && !walk_skip(&second, fetch->db, fetch->cluster, count)))
			return false;
		counted += count;
	}
	if (second.finished) {
		const struct walk longer = *walk;

		*walk = *other;
		*other = longer;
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

static void add_search_near(struct buffer *sql, struct window_plan *plan, const struct fetch *fetch)
{
	const struct selection_terms *const terms = &fetch->selection->terms;
	const char *const table = fetch->cluster->job_table;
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
}

static bool searches_near(const struct window_plan *plan, const struct fetch *fetch)
{
	return fetch->selection->terms.enough && plan->walk.index == WALK_BY_USER &&
	       !plan->walk.finished;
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
	if (planned && searches_near(plan, fetch))
		return true;
	if (planned && lists[LIST_ACCOUNTS].count)
		planned = find_associations(fetch, &associations) &&
			  narrow_to_associations(plan, fetch, &associations);
	else if (planned && fetch->cluster->restricted && !lists[LIST_USERS].count)
		planned = narrow_to_associations(plan, fetch, &fetch->cluster->visible);
	numbers_free(&associations);
	return planned;
}

/* As many of the keys from `first` on as `most` allows. */
static struct numbers some_keys(const struct window_plan *plan, size_t first, size_t most)
{
	const size_t left = plan->keys.count - first;

	return (struct numbers){.items = plan->keys.items + first,
				.count = left < most ? left : most};
}

/* A job with several rows is delivered only by the page whose keys include its last row. */
static bool finish_page(struct window_plan *plan, struct fetch *fetch, struct page *page,
			const struct numbers *keys)
{
	const enum fetched result = page_finish(page, fetch);

	page_keep_keys(page, keys);
	plan->fetched += result == FETCH_DONE ? keys->count : 0;
	plan->finished = plan->walk.finished && plan->fetched == plan->keys.count;
	return result != FETCH_FAILED;
}

/* The keys are kept, in case the jobs have too many steps for one page. */
static bool load_near(struct window_plan *plan, struct fetch *fetch, struct page *page)
{
	const uint32_t needs = fetch->selection->terms.needs | NEED_RUN;
	struct buffer search = {0};

	add_search_near(&search, plan, fetch);
	const bool loaded = page_load_found(page, fetch, needs, buffer_text(&search));

	buffer_free(&search);
	for (size_t i = 0; i < page->jobs.count; i++)
		numbers_add(&plan->keys, page->jobs.items[i].key);
	numbers_sort(&plan->keys);
	plan->walk.finished = true;
	plan->condition.length = 0;
	return loaded && finish_page(plan, fetch, page, &plan->keys);
}

static bool load_page(struct window_plan *plan, struct fetch *fetch, struct page *page)
{
	const uint32_t needs = fetch->selection->terms.needs | NEED_RUN;
	const struct numbers keys = some_keys(plan, plan->fetched, fetch->page_size);
	/* The other runs of a job that was found near a moment were found with it. */
	bool complete = fetch->selection->terms.enough;

	if (!page_load_keys(page, fetch, needs, &keys, buffer_text(&plan->condition),
			    complete ? NULL : &complete))
		return false;
	if (!plan->sifted)
		plan->thin = plan->condition.length && page->jobs.count < keys.count / THIN_ONE_IN;
	return (complete || repeated_ids_complete(&plan->repeated_ids, fetch, page)) &&
	       finish_page(plan, fetch, page, &keys);
}

/* Makes a few full pages of many that would be nearly empty. */
static bool sift_keys(struct window_plan *plan, const struct fetch *fetch)
{
	struct numbers passed = {0};
	bool read = true;

	for (size_t first = plan->fetched; read && first < plan->keys.count; first += PAGE_JOBS) {
		const struct numbers keys = some_keys(plan, first, PAGE_JOBS);

		read = keys_sift(fetch->db, fetch->cluster, &keys, buffer_text(&plan->condition),
				 &passed);
	}
	plan->thin = passed.count < (plan->keys.count - plan->fetched) / THIN_ONE_IN;
	plan->sifted = true;
	numbers_free(&plan->keys);
	plan->keys = passed;
	plan->fetched = 0;
	return read;
}

static void read_span(void *context, const char *const *cells)
{
	amount *const span = context;

	span[0] = (amount)sql_number(cells[0]);
	span[1] = (amount)sql_number(cells[1]);
}

/* The share of the table's time that the window has left stands for its share of the rows. */
static bool consider_scan(struct window_plan *plan, const struct fetch *fetch)
{
	const struct selection_terms *const terms = &fetch->selection->terms;
	amount stored[2] = {0};

	if (!plan->thin || plan->walk.index != WALK_BY_END || plan->walk.finished)
		return true;
	buffer_printf(&fetch->db->sql,
		      "SELECT MIN(time_end),MAX(time_end) FROM %s WHERE time_end>0",
		      fetch->cluster->job_table);
	if (!db_query(fetch->db, read_span, stored))
		return false;
	const amount from = larger(larger(terms->since, (amount)plan->walk.last[0]), stored[0]);

	if (smaller(terms->until, stored[1]) - from > (stored[1] - stored[0]) * SHARE_FOR_SCAN)
		walk_become_scan(&plan->walk, buffer_text(&plan->condition));
	return true;
}

static bool read_keys(struct window_plan *plan, const struct fetch *fetch)
{
	const size_t wanted = plan->walk.begun ? KEYS_AT_ONCE : FIRST_KEYS;

	if (!consider_scan(plan, fetch))
		return false;
	plan->fetched = 0;
	plan->sifted = plan->walk.index == WALK_BY_KEY;
	return walk_read_keys(&plan->walk, fetch->db, fetch->cluster, wanted, &plan->keys);
}

bool window_next_page(struct window_plan *plan, struct fetch *fetch, struct page *page)
{
	if (!plan->begun && !begin(plan, fetch))
		return false;
	if (searches_near(plan, fetch))
		return load_near(plan, fetch, page);
	if ((plan->fetched == plan->keys.count && !read_keys(plan, fetch)) ||
	    (plan->thin && !plan->sifted && !sift_keys(plan, fetch)))
		return false;
	plan->finished = plan->walk.finished && !plan->keys.count;
	return !plan->keys.count || load_page(plan, fetch, page);
}

void window_free(struct window_plan *plan)
{
	walk_free(&plan->walk);
	buffer_free(&plan->condition);
	repeated_ids_free(&plan->repeated_ids);
	numbers_free(&plan->keys);
	*plan = (struct window_plan){0};
}
