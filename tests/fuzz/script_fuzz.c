/* A job script, as --patch reads and rewrites it, and the same text as a submit line. */
#include "harness.h"

void fuzz(char *text, size_t length)
{
	struct style style = {.limit = SIZE_MAX, .script_path = "job.sh"};
	struct job job = sample_job();

	if (length % 2) {
		job.allocated = job.steps->allocated;
		job.node_list = job.steps->node_list;
		job.step_count = 1;
	}
	show_in_view(view_advise, &style, text, &job, 1);
	style.script_path = NULL;
	job.submit_line = text;
	show_in_view(view_explain, &style, NULL, &job, 1);
}
