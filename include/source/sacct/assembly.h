/* Gathers a job's line and the step lines after it into one record. */
#ifndef JEFF_SOURCE_SACCT_ASSEMBLY_H
#define JEFF_SOURCE_SACCT_ASSEMBLY_H

#include "source/sacct/lines.h"
#include "source/sacct/run_collector.h"

/* What the command above the lines says. The id is 0 unless it names one job. */
struct command_above {
	bool is_sstat;
	uint32_t id;
	int32_t step;
};

struct assembly {
	struct run_collector collector;
	struct cells cells;
	bool pasted;
	struct command_above command;
	/* The job whose lines are being read. */
	bool has_job;
	bool abridged;
	/* Its own line has not been seen. */
	bool steps_only;
	struct job job;
	/* The FIELD_BIT()s that its table has, and that its own line fills. */
	uint64_t job_columns;
	uint64_t job_filled;
	/* Holds the plain steps of one job after another. */
	struct step *steps;
	size_t step_capacity;
	struct arena arena;
	size_t unwanted_tasks;
	/* The FIELD_BIT()s that only jobs' lines fill, and only steps' lines. */
	uint64_t of_jobs;
	uint64_t of_steps;
};

void assembly_init(struct assembly *assembly, const struct selection *selection, struct sink *sink);
/* Takes the line that is in `cells`. False, with nothing changed, if a cell is bad. */
bool assembly_take(struct assembly *assembly);
/* Takes a job that came from no table. `columns` are the FIELD_BIT()s that would say as much. */
void assembly_take_record(struct assembly *assembly, const struct job *job, uint64_t columns);
/* The text says here that lines were left out. */
void assembly_note_omission(struct assembly *assembly);
/* Describes the bad cell. */
bool assembly_fail(const struct assembly *assembly, const char *input, size_t line,
		   struct error *error);
/* Passes the current job to the collector. */
void assembly_end_job(struct assembly *assembly);
/* The same after the last line, and gives back what the job took. */
void assembly_end_text(struct assembly *assembly);
void assembly_free(struct assembly *assembly);

#endif
