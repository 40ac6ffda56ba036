/* What the parts of --check share, and the lines that they print. */
#ifndef JEFF_CLI_CHECK_REPORT_H
#define JEFF_CLI_CHECK_REPORT_H

#include "output/stream.h"
#include "source/site.h"

enum grade { GRADE_OK, GRADE_NOTE, GRADE_WARNING, GRADE_PROBLEM };

struct check {
	struct site *site;
	struct selection *selection;
	struct output *output;
	size_t problems;
	/* The lines so far. Two parts can find the same fault, and it is printed once. */
	struct words printed;
	/* The statements that end the output, where they bury no line. */
	struct buffer grants;
	/* From slurmdbd.conf if that can be read, else from 'sacctmgr show config'. */
	struct settings slurmdbd;
	bool slurmdbd_read;
};

void check_report(struct check *check, enum grade grade, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
