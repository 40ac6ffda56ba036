#include "base/alloc.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

enum { LONG_LIST_BYTES = 6 * 1024 * 1024 };

_Noreturn void alloc_failed(void)
{
	fputs("jeff: out of memory; choose fewer jobs, or raise the limit of 'ulimit -v'\n",
	      stderr);
	_exit(STATUS_FAILED);
}

static void *checked(void *memory)
{
	if (!memory)
		alloc_failed();
	return memory;
}

void *alloc_zeroed(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

char *alloc_text(const char *text)
{
	return checked(strdup(text));
}

void alloc_free_secret(char *text)
{
	if (text)
		explicit_bzero(text, strlen(text));
	free(text);
}

void *alloc_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
	if (wanted <= *capacity)
		return items;
	const size_t grown = *capacity + *capacity / 2 + 16;
	*capacity = wanted > grown ? wanted : grown;
	items = checked(reallocarray(items, *capacity, size));
	/* The places that a long list has outgrown would stay in memory, unused. */
	if (*capacity * size > LONG_LIST_BYTES)
		malloc_trim(0);
	return items;
}
