#include "reader/database/near.h"

/* A search that need not find every job looks at this many for each one that it wants. */
enum { EARLIER_FOR_EACH_WANTED = 5, LATER_FOR_EACH_WANTED = 1 };
/* Jobs that are still running must not crowd out those that ended. */
enum { WANTED_FOR_EACH_UNFINISHED = 5 };

static void add_search(struct buffer *sql, const struct fetch *fetch, const char *range,
		       const char *condition)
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
			i > first ? " UNION ALL " : "", terms->near, table, range,
			sides[i].after + 1, sides[i].to, sides[i].order, sides[i].entries, table,
			*condition ? " AND " : "", condition, sides[i].rows);
	buffer_printf(sql, ") found ORDER BY apart LIMIT %zu", enough);
}

bool near_load(struct page *page, const struct fetch *fetch, const char *range,
	       const char *condition)
{
	struct buffer search = {0};

	add_search(&search, fetch, range, condition);
	const bool loaded = page_load_found(page, fetch, buffer_text(&search));

	buffer_free(&search);
	return loaded;
}
