/* What to say about a job's script beside the advice. Each adds nothing where it does not matter.
 */
#ifndef JEFF_VIEW_SCRIPT_REMARKS_H
#define JEFF_VIEW_SCRIPT_REMARKS_H

#include "output/document/document.h"
#include "view/view.h"

/* The lines that keep spare CPUs or memory from being lowered, and what to change in them. */
void describe_fixed_sizes(const struct assessment *assessment, struct buffer *out);
/* That the advice asks for less than `job` had, though jeff could not see its script. */
void describe_unseen_script(const struct view_context *context, const struct job *job,
			    const struct advice *advice, struct buffer *out);
/* Both, as one remark. `fixed_sizes` is from describe_fixed_sizes(). */
void remark_on_script(const struct view_context *context, const struct job *job,
		      const char *fixed_sizes, const struct advice *advice,
		      struct document *document);
void remark_on_job_script(const struct view_context *context, const struct row *row,
			  struct document *document);
/* The line that reads the size or bounds of the task's array, or 0. With one, some of the tasks
 * cannot be submitted alone. */
uint32_t array_extent_line(const struct view_context *context, const struct job *task);
void describe_array_extent_line(uint32_t line, struct buffer *out);

#endif
