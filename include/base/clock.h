#ifndef JEFF_BASE_CLOCK_H
#define JEFF_BASE_CLOCK_H

/* Seconds on a clock that never jumps, for deadlines. */
double clock_steady(void);
/* Whole seconds since the epoch. */
double clock_now(void);
void clock_sleep(double seconds);

#endif
