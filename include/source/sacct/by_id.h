/* Asks sacct for the jobs that a selection names. */
#ifndef JEFF_SOURCE_SACCT_BY_ID_H
#define JEFF_SOURCE_SACCT_BY_ID_H

#include "source/sacct/call.h"

bool sacct_read_by_id(struct sacct_request *request);

#endif
