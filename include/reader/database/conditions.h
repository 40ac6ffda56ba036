/*
 * A selection as SQL, for the alias j. The conditions only spare the server work: they pass every
 * row that is wanted and perhaps others, which selection.c turns away.
 */
#ifndef JEFF_READER_DATABASE_CONDITIONS_H
#define JEFF_READER_DATABASE_CONDITIONS_H

#include "reader/database/page.h"

/* The window, as a range of the indexes that hold end times. */
void conditions_add_window(struct buffer *sql, const struct selection_terms *terms);
/* What no index holds, joined by AND to whatever `condition` has. */
void conditions_add_filters(struct buffer *condition, const struct fetch *fetch);
/* Adds an AND, unless `condition` is empty. */
void conditions_add_and(struct buffer *condition);

#endif
