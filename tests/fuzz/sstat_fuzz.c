/* sstat's lines about a running job, through to every view. */
#include "harness.h"
#include "source/live/sstat.h"

/* Those of the recordings, and the rest that jeff asks for. */
#define COLUMNS                                                                                    \
	"JobID,NTasks,Nodelist,AveCPU,MinCPU,MinCPUNode,MaxRSS,MaxRSSNode,AveRSS,"                 \
	"TRESUsageInTot,TRESUsageInMax,TRESUsageInMaxNode,TRESUsageInMin,TRESUsageInMinNode,"      \
	"TRESUsageInMaxTask,TRESUsageInAve,TRESUsageOutTot"

void fuzz(char *text, size_t length)
{
	struct job job = sample_job();
	struct arena arena = {0};
	struct step batch = step_blank;

	(void)length;
	batch.id = STEP_BATCH;
	batch.open = true;
	batch.start = job.start;
	job.state = batch.state = STATE_RUNNING;
	job.end = UNKNOWN;
	job.steps = &batch;
	job.step_count = 1;
	sstat_apply(text, COLUMNS, (struct job *[]){&job}, 1, &arena);
	if (job.step_count > 1 || batch.live)
		show_in_every_view(&job, 1);
	arena_free(&arena);
}
