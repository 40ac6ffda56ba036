#include "reader/database/window.h"

#include "reader/database/conditions.h"
#include "reader/database/keys.h"
#include "reader/database/near.h"
#include "reader/database/page_runs.h"
#include "reader/database/sql.h"
#include "reader/database/uids.h"

/* In choosing between two indexes: the most keys to read from the second, and in one query. */
enum { RACE_LIMIT = 128000, RACED_AT_ONCE = 4 * PAGE_JOBS };
/* Keys follow submit time, not end time, so it takes many, sorted, to make dense ranges. */
enum { FIRST_KEYS = 4 * PAGE_JOBS, KEYS_AT_ONCE = 128 * PAGE_JOBS };
/* Where under one row in so many meets the condition, keys are sifted before rows are fetched. */
enum { THIN_ONE_IN = 16 };
/* The rows of a window lie together, so several are sifted for the cost of looking up one. */
enum { SIFTED_FOR_ONE_LOOK_UP = 4 };
/* Walking and sifting cost half as much again for each row as a scan of the table does. */
#define SHARE_FOR_SCAN (2.0 / 3)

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

/*
 * Swaps the walks if `other` costs less, and then leaves all its keys in the plan. While those are
 * read, a copy of the plan's walk skips ahead by as much as they will cost.
 */
static bool prefer_shorter(struct window_plan *plan, struct walk *other, const struct fetch *fetch)
{
	const size_t pace = plan->walk.index == WALK_BY_END ? SIFTED_FOR_ONE_LOOK_UP : 1;
	struct walk rival = plan->walk;
	struct numbers keys = {0};
	bool read = true;

	while (read && !rival.finished && !other->finished && plan->keys.count < RACE_LIMIT) {
		const size_t doubled = plan->keys.count + PAGE_JOBS / 2;

		read = walk_read_keys(other, fetch->db, fetch->cluster,
				      doubled < RACED_AT_ONCE ? doubled : RACED_AT_ONCE, &keys) &&
		       (!keys.count ||
			walk_skip(&rival, fetch->db, fetch->cluster, keys.count * pace));
		numbers_merge(&plan->keys, &keys);
	}
	numbers_free(&keys);
	if (other->finished && !rival.finished) {
		const struct walk longer = plan->walk;

		plan->walk = *other;
		*other = longer;
	} else {
		plan->keys.count = 0;
	}
	return read;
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
	const bool compared = prefer_shorter(plan, &other, fetch);
	/* The range of the index that is not walked becomes a condition on the rows. */
	conditions_add_and(&plan->condition);
	buffer_add(&plan->condition, buffer_text(&other.range));
	if (plan->walk.index == WALK_BY_END)
		buffer_add(&plan->associations, buffer_text(&other.range));
	walk_free(&other);
	return compared;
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
	conditions_add_window(&plan->walk.range, &fetch->selection->terms);
	conditions_add_filters(&plan->condition, fetch);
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
	const uint32_t unwanted_array = fetch->selection->terms.unwanted_array;

	if (unwanted_array) {
		conditions_add_and(&plan->condition);
		buffer_printf(&plan->condition, "j.id_array_job<>%u", unwanted_array);
	}
	const bool loaded = near_load(page, fetch, buffer_text(&plan->walk.range),
				      buffer_text(&plan->condition));

	for (size_t i = 0; i < page->jobs.count; i++)
		numbers_add(&plan->keys, page->jobs.items[i].key);
	numbers_sort(&plan->keys);
	plan->walk.finished = true;
	plan->condition.length = 0;
	return loaded && finish_page(plan, fetch, page, &plan->keys);
}

static bool load_page(struct window_plan *plan, struct fetch *fetch, struct page *page)
{
	const struct numbers keys = some_keys(plan, plan->fetched, fetch->page_size);

	if (!repeated_ids_load_keys(&plan->repeated_ids, fetch, page, &keys,
				    buffer_text(&plan->condition)))
		return false;
	if (!plan->sifted)
		plan->thin = plan->condition.length && page->jobs.count < keys.count / THIN_ONE_IN;
	return finish_page(plan, fetch, page, &keys);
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

/*
 * Drops the keys of other associations, by an index and with no row read. A job with no end may
 * be years old and would widen the search, so it stays.
 */
static bool keep_keys_of_associations(struct window_plan *plan, const struct fetch *fetch)
{
	const struct numbers *const unfinished = &plan->walk.unfinished;
	struct walk walk = {.index = WALK_BY_ASSOCIATION};
	struct numbers theirs = {0};
	size_t first = 0;

	while (first < plan->keys.count && numbers_contain(unfinished, plan->keys.items[first]))
		first++;
	size_t end = plan->keys.count;

	while (end > first && numbers_contain(unfinished, plan->keys.items[end - 1]))
		end--;
	if (first == end)
		return true;
	buffer_printf(&walk.range, "%s AND j.job_db_inx>=%ju AND j.job_db_inx<=%ju",
		      buffer_text(&plan->associations), (uintmax_t)plan->keys.items[first],
		      (uintmax_t)plan->keys.items[end - 1]);
	const bool read = walk_read_keys(&walk, fetch->db, fetch->cluster, end - first, &theirs);

	if (read && walk.finished) {
		numbers_merge(&theirs, unfinished);
		numbers_keep(&plan->keys, &theirs);
	}
	numbers_free(&theirs);
	walk_free(&walk);
	return read;
}

static bool read_keys(struct window_plan *plan, const struct fetch *fetch)
{
	const size_t wanted = plan->walk.begun ? KEYS_AT_ONCE : FIRST_KEYS;

	if (!consider_scan(plan, fetch))
		return false;
	plan->fetched = 0;
	plan->sifted = plan->walk.index == WALK_BY_KEY;
	return walk_read_keys(&plan->walk, fetch->db, fetch->cluster, wanted, &plan->keys) &&
	       (!plan->associations.length || plan->sifted ||
		keep_keys_of_associations(plan, fetch));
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
	buffer_free(&plan->associations);
	repeated_ids_free(&plan->repeated_ids);
	numbers_free(&plan->keys);
	*plan = (struct window_plan){0};
}
