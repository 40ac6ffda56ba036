/* Hands on one page while a second thread fetches the next. */
#include "reader/database/database.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/identity.h"
#include "reader/database/named_merge.h"
#include "reader/database/replica.h"
#include "reader/database/window.h"
#include "reader/privacy.h"

/* If the output waits longer than this, as behind a pager, the connection is closed meanwhile. */
enum { IDLE_SECONDS = 1 };
/* The output of so few jobs fits a pipe, so nothing can hold up the read that follows them. */
enum { FEW_JOBS = 64 };

struct database {
	struct source source;
	/* These two last from one read to the next only if that follows at once. */
	struct db db;
	struct catalog catalog;
	uint32_t caller;
};

struct scan {
	struct db *db;
	struct catalog *catalog;
	/* The caller's selection, with the window that the site allows. */
	struct selection selection;
	struct fetch fetch;
	/* Named jobs are read from all clusters together, and a window from one after another. */
	struct named_merge named;
	struct window_plan window;
	size_t next_cluster;
	bool finished;
	bool failed;
	/* The page being fetched, and the signal that the one before it has been read. */
	struct page *ahead;
	sem_t wanted;
};

static void next_cluster(struct scan *scan)
{
	window_free(&scan->window);
	scan->fetch.cluster = NULL;
	scan->fetch.page_size = PAGE_JOBS;
	while (!scan->fetch.cluster && scan->next_cluster < scan->catalog->clusters.count) {
		struct cluster *const cluster =
			&scan->catalog->clusters.items[scan->next_cluster++];
		if (cluster->chosen)
			scan->fetch.cluster = cluster;
	}
}

static void fetch_page(struct scan *scan, struct page *page)
{
	page_clear(page);
	if (scan->selection.ids.count) {
		scan->failed = !named_merge_next_page(&scan->named, &scan->fetch, page);
		scan->finished = scan->named.finished;
	} else {
		scan->failed = !window_next_page(&scan->window, &scan->fetch, page);
		if (scan->window.finished)
			next_cluster(scan);
		scan->finished = !scan->fetch.cluster;
	}
	if (scan->finished && !((scan->selection.terms.flags & SELECT_ANOTHER_FOLLOWS) &&
				page->jobs.count <= FEW_JOBS))
		db_disconnect(scan->db);
}

static void *fetch_ahead(void *context)
{
	struct scan *const scan = context;
	struct timespec deadline;

	db_thread_begin();
	fetch_page(scan, scan->ahead);
	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += IDLE_SECONDS;
	if (sem_timedwait(&scan->wanted, &deadline) != 0) {
		db_disconnect(scan->db);
		while (sem_wait(&scan->wanted) != 0 && errno == EINTR)
			;
	}
	db_thread_end();
	return NULL;
}

static bool deliver(struct page *page, uint32_t needs, struct sink *sink)
{
	for (size_t i = 0; i < page->jobs.count; i++) {
		struct job *const job = &page->jobs.items[i];
		if (!job->user && known(job->uid) && (needs & NEED_USER))
			job->user = identity_user((uint32_t)job->uid);
		if (known(job->gid))
			job->group = identity_group((uint32_t)job->gid);
		if (!sink->take(sink, job))
			return false;
	}
	return true;
}

static void deliver_pages(struct scan *scan, struct sink *sink)
{
	const uint32_t needs = scan->selection.terms.needs;
	struct page pages[2] = {0};
	size_t current = 0;
	bool wanted = true;

	sem_init(&scan->wanted, 0, 0);
	fetch_page(scan, &pages[current]);
	while (wanted && !scan->failed && !scan->finished) {
		pthread_t fetcher;
		scan->ahead = &pages[!current];
		const int failure = pthread_create(&fetcher, NULL, fetch_ahead, scan);
		if (failure) {
			scan->failed = true;
			error_set(&scan->db->error, STATUS_FAILED, "cannot start a thread: %s",
				  strerror(failure));
			break;
		}
		wanted = deliver(&pages[current], needs, sink) && sink->pause(sink);
		sem_post(&scan->wanted);
		pthread_join(fetcher, NULL);
		current = !current;
	}
	scan->failed &= wanted;
	if (wanted && !scan->failed)
		deliver(&pages[current], needs, sink);
	sem_destroy(&scan->wanted);
	page_free(&pages[0]);
	page_free(&pages[1]);
}

static bool load_current_catalog(struct catalog *catalog, struct db *db, uint32_t needs)
{
	amount lag;

	if (!catalog_load(catalog, db, needs))
		return false;
	if (!catalog->read_only || replica_is_usable(db, &lag))
		return true;
	catalog_free(catalog);
	*catalog = (struct catalog){0};
	return replica_leave_for_backup(db) && load_current_catalog(catalog, db, needs);
}

/* A read's first answer is at most a few dozen rows, which can wait. Most people ask about their
 * own jobs. */
static void use_first_wait(const void *context)
{
	const struct selection *const selection = context;

	if (selection->terms.needs & NEED_GROUP)
		identity_group(getgid());
	errand_run(selection->errand);
}

static bool read_database(struct source *source, const struct selection *selection,
			  struct sink *sink, struct error *error)
{
	struct database *const database = (struct database *)source;
	struct scan scan = {
		.db = &database->db, .catalog = &database->catalog, .selection = *selection};

	scan.fetch = (struct fetch){.db = scan.db,
				    .catalog = scan.catalog,
				    .selection = &scan.selection,
				    .now = clock_now()};
	scan.db->meanwhile = (struct errand){use_first_wait, selection};
	scan.failed = !load_current_catalog(scan.catalog, scan.db, selection->terms.needs) ||
		      !catalog_choose_clusters(scan.catalog, scan.db, selection) ||
		      !privacy_apply(scan.catalog, scan.db, database->caller, selection,
				     &scan.selection.terms);
	source->allowed_since = scan.selection.terms.since;
	source->hides_jobs =
		scan.catalog->clusters.count && scan.catalog->clusters.items->restricted;
	if (!scan.failed) {
		next_cluster(&scan);
		deliver_pages(&scan, sink);
	}
	if (scan.failed)
		*error = scan.db->error;
	if (scan.failed || !scan.finished)
		db_disconnect(scan.db);
	named_merge_free(&scan.named);
	window_free(&scan.window);
	if (!scan.db->handle) {
		catalog_free(scan.catalog);
		*scan.catalog = (struct catalog){0};
	}

	return !scan.failed;
}

static void close_database(struct source *source)
{
	struct database *const database = (struct database *)source;

	catalog_free(&database->catalog);
	db_free(&database->db);
	free(database);
}

struct source *database_open(const struct settings *settings, uint32_t caller)
{
	struct database *const database = alloc_zeroed(1, sizeof *database);

	*database = (struct database){.source = {.read = read_database, .close = close_database},
				      .db.settings = settings,
				      .caller = caller};
	return &database->source;
}
