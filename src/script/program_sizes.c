#include "script/program_sizes.h"

#include <string.h>

#include "base/alloc.h"
#include "base/scan.h"
#include "script/launchers.h"

/* How far jeff looks for the rest of a command, and for a variable. */
enum { NAME_SIZE = 48, COMMAND_REACH = 200, VARIABLE_REACH = 4096 };
/* That takes time, so it is done only in the first part of a vast script. */
enum { VARIABLES_UP_TO = 32 * 1024 };

static bool is_name_byte(char byte)
{
	return is_letter(byte) || is_digit(byte) || byte == '_' || byte == '-' || byte == '@';
}

/* Not -n or -c, which more often count lines or bytes. */
static bool names_threads(const char *name)
{
	static const char *const parts[] = {"thread", "core", "cpu",  "proc",
					    "worker", "jobs", "pool", "makecluster"};
	static const char *const options[] = {"-t",   "-p",  "-j",     "-@",	    "-nt",
					      "-nct", "-np", "-ntomp", "--parallel"};

	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (strstr(name, parts[i]))
			return true;
	for (size_t i = 0; i < COUNT_OF(options); i++)
		if (strcmp(name, options[i]) == 0)
			return true;
	return false;
}

static void note_threads(struct commands *commands, uint32_t count, uint32_t line)
{
	for (size_t i = 0; count > 1 && i < THREAD_COUNT_LIMIT; i++) {
		if (!commands->threads[i].count) {
			commands->threads[i].count = count;
			commands->threads[i].line = line;
		}
		if (commands->threads[i].count == count)
			return;
	}
}

static const char *start_of_line(const char *text, const char *at)
{
	const char *start = at;

	while (start > text && at - start < COMMAND_REACH &&
	       (start[-1] != '\n' || (start - 1 > text && start[-2] == '\\')))
		start--;
	return start;
}

static bool holds(const char *start, const char *end, const char *part)
{
	return memmem(start, (size_t)(end - start), part, strlen(part)) != NULL;
}

static bool follows(const char *text, const char *at, const char *word)
{
	return (size_t)(at - text) >= strlen(word) && starts_with(at - strlen(word), word);
}

static size_t variable_length(const char *at)
{
	size_t length = 0;

	while (length < NAME_SIZE &&
	       (is_letter(at[length]) || is_digit(at[length]) || at[length] == '_'))
		length++;
	return length;
}

/* The next place before `end` where that variable is named, or null. */
static const char *find_variable(const char *text, const char *from, const char *end,
				 const char *name, size_t length)
{
	for (; length && from < end && (from = memmem(from, (size_t)(end - from), name, length));
	     from++)
		if (variable_length(from) == length && (from == text || !is_name_byte(from[-1])))
			return from;
	return NULL;
}

/* "$((SLURM_MEM_PER_NODE - 2048))" is nothing, or less, in a small job. A share of it is safe only
 * until it is rounded down to whole gigabytes. */
static bool is_in_arithmetic(const char *text, const char *at)
{
	static const char *const signs[] = {"((", "$[", "expr ", "let ", "bc", "awk "};
	const char *const end = at + strnlen(at, COMMAND_REACH);
	const char *const newline = memchr(at, '\n', (size_t)(end - at));
	const char *after = at + variable_length(at);

	for (size_t i = 0; i < COUNT_OF(signs); i++)
		if (holds(start_of_line(text, at), newline ? newline : end, signs[i]))
			return true;
	/* In another language: "int(environ['SLURM_MEM_PER_NODE']) - 2048" */
	after += strspn(after, "}\"')]");
	const bool apart = scan_char(&after, ' ');

	return *after && strchr("-*/", *after) && (apart ? after[1] == ' ' : is_digit(after[1]));
}

/* "all=$SLURM_MEM_PER_NODE", and later "$((all - 2048))" */
static bool is_copied_for_arithmetic(const char *text, const char *at)
{
	const char *const end = at + strnlen(at, VARIABLE_REACH);
	const char *equals = at;

	while (equals > text && strchr("${\"", equals[-1]))
		equals--;
	if (at - text > VARIABLES_UP_TO || equals == text || *--equals != '=')
		return false;
	const char *name = equals;

	while (name > text && is_name_byte(name[-1]) && equals - name < NAME_SIZE)
		name--;
	for (; (at = find_variable(text, at + 1, end, name, (size_t)(equals - name)));)
		if (is_in_arithmetic(text, at))
			return true;
	return false;
}

/* For "$N" or "${N:-4}": its default, or else what the start of the script last gave it. */
static const char *value_of_variable(const char *text, const char *at)
{
	const char *const end = at - text < VARIABLE_REACH ? at : text + VARIABLE_REACH;
	const char *const name = at + strspn(at, "${");
	const size_t length = variable_length(name);
	const char *value = "";

	if (follows_the_job(at) || at - text > VARIABLES_UP_TO)
		return "";
	for (const char *set = text; (set = find_variable(text, set, end, name, length)); set++)
		value = set[length] == '=' ? set + length + 1 : value;
	if (!*value && starts_with(name + length, ":-"))
		return name + length + 2;
	return value + strspn(value, "\"'");
}

static bool ends_with(const char *text, const char *suffix)
{
	return strlen(text) >= strlen(suffix) &&
	       strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

/* `unit` is the byte after the number. Without one, only an option's full word is taken for memory.
 */
static bool names_memory(const char *written, const char *name, char unit)
{
	const bool plainly = strstr(name, "memory") || ends_with(name, "mem") ||
			     ends_with(name, "-ram") || ends_with(name, "_ram") ||
			     ends_with(written, "RAM") || strstr(name, "old-space-size");

	if (unit && strchr("GgMm", unit))
		return plainly || strstr(name, "mem") || strcmp(written, "-m") == 0 ||
		       strcmp(written, "-S") == 0;
	return plainly && *name == '-' && !is_name_byte(unit) && unit != '.';
}

/* After a number's whole part: the G of "3G", of "3.5G" and of Groovy's "3.GB". A fraction with no
 * unit stays a '.'. */
static char unit_at(const char *at)
{
	const char *const after = *at == '.' ? at + 1 + strspn(at + 1, "0123456789") : at;

	return *(is_letter(*after) ? after : at);
}

/* Slurm's own options are srun's, or those of another job that the script submits. In a submit
 * line, they may follow --wrap. */
static bool is_for_slurm(const char *text, const char *at, const char *name, uint32_t line)
{
	const char *const start = start_of_line(text, at);

	return starts_with(name, "--mem-per-") ||
	       (strcmp(name, "--mem") == 0 &&
		(!line || holds(start, at, "sbatch") || holds(start, at, "salloc")));
}

/* "--threads 16", "-j16", "OMP_NUM_THREADS=16", "Pool(16)", "--max-memory=19G" */
static void read_setting(struct commands *commands, const char *text, const char *start,
			 uint32_t line)
{
	char written[NAME_SIZE];
	char name[NAME_SIZE];
	const char *at = start;
	size_t length = 0;
	uint64_t number;

	for (; is_name_byte(*at) && !is_digit(*at) && length < NAME_SIZE - 1; at++)
		written[length++] = *at;
	written[length] = '\0';
	if (!scan_char(&at, '=') && !scan_char(&at, '(') && *written != '-' &&
	    !follows(text, start, "setenv "))
		return;
	at += strspn(at, " \t\"'");
	if (!is_digit(*at) && *at != '$')
		return;
	memcpy(name, written, length + 1);
	make_lower_case(name);
	if (*at == '$' && (names_threads(name) || names_memory(written, name, 'G')))
		at = value_of_variable(text, at);
	if (!scan_u64(&at, &number))
		return;
	if (!is_name_byte(*at) && *at != '.' && names_threads(name) && number <= UINT32_MAX)
		note_threads(commands, (uint32_t)number, line);
	else if (names_memory(written, name, unit_at(at)) && !is_for_slurm(text, start, name, line))
		commands_fix_memory(commands, FIXED_BY_SIZE, line);
}

void program_sizes_read_name(struct commands *commands, const char *text, const char *at,
			     uint32_t line)
{
	if (at > text && is_name_byte(at[-1]) && !starts_with(at, "-Xm"))
		return;
	if (starts_with(at, "-Xmx") || starts_with(at, "-Xms")) {
		at += strlen("-Xmx");
		if (!follows_the_job(at + strspn(at, "\"")))
			commands_fix_memory(commands, FIXED_BY_HEAP, line);
	} else if (starts_with(at, "SLURM_MEM_PER_")) {
		if (!commands->fix_memory &&
		    (is_in_arithmetic(text, at) || is_copied_for_arithmetic(text, at)))
			commands_fix_memory(commands, FIXED_BY_ARITHMETIC, line);
	} else {
		read_setting(commands, text, at, line);
	}
}

void program_sizes_match_threads(struct commands *commands, amount cpus)
{
	for (size_t i = 0; i < THREAD_COUNT_LIMIT && commands->threads[i].count; i++)
		if (commands->threads[i].count == cpus)
			commands_fix_cpus(commands, FIXED_BY_THREADS, commands->threads[i].line);
}
