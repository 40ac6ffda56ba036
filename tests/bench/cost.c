/*
 * cost RUNS COMMAND...: runs it so many times, with its output going through a pipe to nowhere.
 * Prints its exit status and the least of each figure: milliseconds of the clock, of CPU time with
 * its children's, of its own CPU time alone, and kilobytes of peak memory.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum figure { WALL, CPU, OWN_CPU, PEAK, FIGURES };

static _Noreturn void give_up(const char *what)
{
	perror(what);
	exit(127);
}

static double milliseconds_on(clockid_t clock)
{
	struct timespec time;

	if (clock_gettime(clock, &time) != 0)
		give_up("clock_gettime");
	return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double milliseconds_in(struct timeval time)
{
	return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

/* Returns once the command has closed its output. */
static pid_t start_and_drain(char *const *command)
{
	static char block[1 << 16];
	int ends[2];

	if (pipe(ends) != 0)
		give_up("pipe");
	const pid_t child = fork();

	if (child < 0)
		give_up("fork");
	if (child == 0) {
		dup2(ends[1], STDOUT_FILENO);
		close(ends[0]);
		close(ends[1]);
		execvp(*command, command);
		give_up(*command);
	}
	close(ends[1]);
	while (read(ends[0], block, sizeof block) > 0)
		;
	close(ends[0]);
	return child;
}

static int measure(char *const *command, double figures[FIGURES])
{
	const double began = milliseconds_on(CLOCK_MONOTONIC);
	const pid_t child = start_and_drain(command);
	struct rusage usage;
	siginfo_t ending;
	clockid_t own_clock;

	/* Until it is reaped, a process has a clock that leaves out its children. */
	if (waitid(P_PID, (id_t)child, &ending, WEXITED | WNOWAIT) != 0 ||
	    clock_getcpuclockid(child, &own_clock) != 0)
		give_up("waitid");
	figures[WALL] = milliseconds_on(CLOCK_MONOTONIC) - began;
	figures[OWN_CPU] = milliseconds_on(own_clock);
	figures[CPU] = figures[PEAK] = 0;
	while (wait4(-1, NULL, 0, &usage) > 0) {
		figures[CPU] += milliseconds_in(usage.ru_utime) + milliseconds_in(usage.ru_stime);
		figures[PEAK] += (double)usage.ru_maxrss;
	}
	return ending.si_code == CLD_EXITED ? ending.si_status : 128 + ending.si_status;
}

int main(int count, char **arguments)
{
	const long runs = count > 2 ? strtol(arguments[1], NULL, 10) : 0;
	double least[FIGURES] = {0};
	int status = 0;

	if (runs < 1) {
		fputs("usage: cost RUNS COMMAND...\n", stderr);
		return 127;
	}
	/* jeff does not wait for its setgid reader, which then falls to this process to count. */
	if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
		give_up("prctl");
	for (long run = 0; run < runs; run++) {
		double figures[FIGURES];

		status = measure(arguments + 2, figures);
		for (enum figure i = WALL; i < FIGURES; i++)
			least[i] = run && least[i] < figures[i] ? least[i] : figures[i];
	}
	printf("%d %.2f %.2f %.2f %.0f\n", status, least[WALL], least[CPU], least[OWN_CPU],
	       least[PEAK]);
	return 0;
}
