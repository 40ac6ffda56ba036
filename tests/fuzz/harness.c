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

/* The linker's --wrap puts these in place of the C library's. */
int open_any_file(const char *path, int flags, ...) __asm__("__wrap_open");
int run_no_program(void) __asm__("__wrap_posix_spawnp");
void *find_no_name(void) __asm__("__wrap_getpwnam");
void *find_no_user(void) __asm__("__wrap_getpwuid") __attribute__((alias("__wrap_getpwnam")));
void *find_no_group(void) __asm__("__wrap_getgrgid") __attribute__((alias("__wrap_getpwnam")));

int open_any_file(const char *path, int flags, ...)
{
	(void)path;
	(void)flags;
	return open_input();
}

int run_no_program(void)
{
	broken("no parser runs a program", __FILE__, __LINE__);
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

int open_input(void)
{
	const int descriptor = memfd_create("input", MFD_CLOEXEC);

	REQUIRE(pwrite(descriptor, input, input_length, 0) == (ssize_t)input_length);
	return descriptor;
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
