#include "base/clock.h"

#include <time.h>

double clock_steady(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double clock_now(void)
{
	return (double)time(NULL);
}

void clock_sleep(double seconds)
{
	const time_t whole = (time_t)seconds;
	const struct timespec span = {whole, (long)((seconds - (double)whole) * 1e9)};

	if (seconds > 0)
		nanosleep(&span, NULL);
}
