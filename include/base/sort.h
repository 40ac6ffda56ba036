/* Sorting of long lists, for which qsort() would take as much memory again. */
#ifndef JEFF_BASE_SORT_H
#define JEFF_BASE_SORT_H

#include <stddef.h>

/* As qsort_r(), in at most a megabyte more. Equal items keep their order. */
void sort_in_place(void *items, size_t count, size_t size,
		   int (*compare)(const void *, const void *, void *), void *context);

#endif
