/* Works out what a paste lacks, and the command to ask its sender to run. */
#ifndef JEFF_SOURCE_SACCT_GAPS_H
#define JEFF_SOURCE_SACCT_GAPS_H

#include "base/numbers.h"
#include "source/sacct.h"
#include "source/sacct/assembly.h"

/* A zeroed struct has seen nothing. */
struct gaps_seen {
	/* FIELD_BIT()s that some line had, and had cut off. */
	uint64_t present;
	uint64_t cut;
	bool any_step;
	/* Some step may have had more than one task. */
	bool any_wide_step;
	bool any_started;
	bool any_label;
	/* The first few job ids. */
	struct numbers ids;
};

/* Call after each line that the assembly has taken. */
void gaps_note_line(struct gaps_seen *seen, const struct assembly *assembly);
void gaps_describe(struct gaps_seen *seen, const struct assembly *assembly,
		   struct paste_gaps *gaps);
/* Fails if the selection goes by a column that the text lacks, and so could match nothing. */
bool gaps_allow_choice(const struct gaps_seen *seen, const struct selection *selection,
		       const char *input, struct error *error);

#endif
