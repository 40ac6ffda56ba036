/* Asks sacct for the jobs of a window. */
#ifndef JEFF_SOURCE_SACCT_BY_WINDOW_H
#define JEFF_SOURCE_SACCT_BY_WINDOW_H

#include "source/sacct/call.h"

bool sacct_read_by_window(struct sacct_request *request);

#endif
