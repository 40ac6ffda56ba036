#include "source/sacct/named_jobs.h"

static int compare_places(const void *a, const void *b, const void *context)
{
	(void)context;
	return job_order_compare(a, b);
}

void named_jobs_add(struct named_jobs *named, const struct job *job, uint32_t rank,
		    uint32_t cluster)
{
	const struct place place = job_order_place(job, rank, cluster, named->waiting.count);

	named->waiting.compare = compare_places;
	struct buffer *const record = spool_begin_record(&named->waiting);

	buffer_add_bytes(record, &place, sizeof place);
	job_pack(job, record);
	spool_end_record(&named->waiting);
	if (job_order_may_lead(&place))
		*LIST_ADD(&named->leaders) = place;
}

bool named_jobs_hand_on(struct named_jobs *named, const struct selection *selection,
			struct sink *sink, struct error *error)
{
	struct stale_test test = {.leaders = &named->leaders};
	struct place *place;

	job_order_sort_all(&named->leaders);
	for (bool wanted = true; wanted && (place = spool_take(&named->waiting));)
		if ((selection->terms.flags & SELECT_EVERY_RUN) ||
		    !job_order_is_stale(&test, place, spool_peek(&named->waiting)))
			wanted = sink->take(sink, job_unpack(place + 1));
	return spool_was_whole(&named->waiting, error);
}

void named_jobs_free(struct named_jobs *named)
{
	spool_free(&named->waiting);
	job_order_free(&named->leaders);
}
