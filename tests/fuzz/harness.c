#include "harness.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

/* In CPU time, so that a busy machine cannot make an input look like a hang. */
enum { PATIENCE_SECONDS = 20 };

static const uint8_t *input;
static size_t input_length;
static double seconds_slept;

/* The linker's --wrap puts these in place of the C library's, and of jeff's own. */
void *find_no_name(void) __asm__("__wrap_getpwnam");
void *find_no_user(void) __asm__("__wrap_getpwuid") __attribute__((alias("__wrap_getpwnam")));
void *find_no_group(void) __asm__("__wrap_getgrgid") __attribute__((alias("__wrap_getpwnam")));
void *find_no_server(void) __asm__("__wrap_mysql_real_connect")
	__attribute__((alias("__wrap_getpwnam")));
double fixed_now(void) __asm__("__wrap_clock_now");
double time_slept(void) __asm__("__wrap_clock_steady");
void pretend_to_sleep(double seconds) __asm__("__wrap_clock_sleep");
bool keep_output(struct output *output) __asm__("__wrap_output_flush");

double fixed_now(void)
{
	return FUZZ_NOW;
}

double time_slept(void)
{
	return seconds_slept;
}

/* Oversleeping keeps a long wait to few rounds. */
void pretend_to_sleep(double seconds)
{
	seconds_slept += larger(seconds, seconds_slept > MINUTE ? MINUTE : 0.001);
}

/* The reader leaves after an hour, which ends --watch. */
bool keep_output(struct output *output)
{
	(void)output;
	return seconds_slept < HOUR;
}

void *find_no_name(void)
{
	return NULL;
}

_Noreturn void broken(const char *promise, const char *file, int line)
{
	fprintf(stderr, "%s:%d: not true that %s\n", file, line, promise);
	abort();
}

int open_bytes(const void *bytes, size_t length)
{
	const int descriptor = memfd_create("input", MFD_CLOEXEC);

	REQUIRE(pwrite(descriptor, bytes, length, 0) == (ssize_t)length);
	return descriptor;
}

int open_input(void)
{
	return open_bytes(input, input_length);
}

bool input_contains(const char *text)
{
	return memmem(input, input_length, text, strlen(text)) != NULL;
}

static void give_up(int signal_number)
{
	(void)signal_number;
	abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	char *const text = alloc_zeroed(length + 1, 1);

	seconds_slept = 0;
	input = bytes;
	input_length = length;
	memcpy(text, bytes, length);
	signal(SIGVTALRM, give_up);
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = PATIENCE_SECONDS}, NULL);
	fuzz(text, length);
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
	free(text);
	return 0;
}
