#include "script/program_sizes.h"

#include <string.h>

#include "base/alloc.h"
#include "base/scan.h"
#include "script/launchers.h"

/* How far jeff looks for the rest of a command, and for a variable or a command's program. */
enum { NAME_SIZE = 48, COMMAND_REACH = 200, VARIABLE_REACH = 4096 };
/* That takes time, so it is done only in the first part of a vast script. */
enum { VARIABLES_UP_TO = 32 * 1024 };

/* A name and its number, as in "--max-memory=19G". */
struct setting {
	char written[NAME_SIZE];
	/* In lower case. */
	char name[NAME_SIZE];
	uint64_t number;
	/* The byte after the number. */
	char unit;
};

static bool is_name_byte(char byte)
{
	return is_letter(byte) || is_digit(byte) || byte == '_' || byte == '-' || byte == '@';
}

/* Charm++, and so NAMD, starts its options with a plus. */
static bool starts_option(char byte)
{
	return byte == '-' || byte == '+';
}

/* Not -n or -c, which more often count lines or bytes. */
static bool names_threads(const char *name)
{
	static const char *const parts[] = {"thread", "core", "cpu",	     "proc",	"worker",
					    "jobs",   "pool", "makecluster", "parallel"};
	static const char *const options[] = {"-t",  "-p",     "-j",	 "-@", "-nt", "-nct",
					      "-np", "-ntomp", "-ntmpi", "+p", "+ppn"};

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

static const char *start_of_line(const char *text, const char *at, ptrdiff_t reach)
{
	const char *start = at;

	while (start > text && at - start < reach &&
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
	static const char *const signs[] = {"((",   "$[",   "expr ", "let ", "|bc",
					    "| bc", "bc <", "bc -l", "awk "};
	const char *const end = at + strnlen(at, COMMAND_REACH);
	const char *const newline = memchr(at, '\n', (size_t)(end - at));
	const char *after = at + variable_length(at);

	for (size_t i = 0; i < COUNT_OF(signs); i++)
		if (holds(start_of_line(text, at, COMMAND_REACH), newline ? newline : end,
			  signs[i]))
			return true;
	/* In another language: "int(environ['SLURM_MEM_PER_NODE']) - 2048" */
	after += strspn(after, "}\"')]");
	const bool apart = scan_char(&after, ' ');

	return *after && strchr("-*/", *after) && (apart ? after[1] == ' ' : is_digit(after[1]));
}

/* "$((SLURM_CPUS_PER_TASK - 1))" and "$((SLURM_CPUS_PER_TASK / 2))" are 0 on one CPU, which a
 * program refuses or takes for no limit. In "-@ $N - >out" and "-p $N -1 reads" nothing is taken
 * away. */
static bool is_reduced(const char *text, const char *at)
{
	const char *after = at + variable_length(at);

	if (starts_with(after, ":-"))
		after += 2 + strspn(after + 2, "0123456789");
	after += strspn(after, "}\"')]");
	const bool apart = scan_char(&after, ' ');

	if (!scan_char(&after, '-') && !scan_char(&after, '/'))
		return false;
	const char *const start = start_of_line(text, at, COMMAND_REACH);
	const char *const opened = memrchr(start, '(', (size_t)(at - start));
	const bool in_brackets = opened && !holds(opened, at, ")");

	if (in_brackets && opened > start && opened[-1] == '(')
		return true;
	if (apart != scan_char(&after, ' ') || !is_digit(*after))
		return false;
	/* Without blanks, and outside brackets, it is a file's name. */
	return (apart || in_brackets) && strchr(" \t\n)`\"',;", after[strspn(after, "0123456789")]);
}

/* Whether the variable passes the test, or its copy does: "all=$SLURM_MEM_PER_NODE", and later
 * "$((all - 2048))". */
static bool it_or_its_copy(bool (*test)(const char *text, const char *at), const char *text,
			   const char *at)
{
	if (test(text, at))
		return true;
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
		if (test(text, at))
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

static bool has_unit(const struct setting *setting)
{
	return setting->unit && strchr("GgMm", setting->unit);
}

/* "--localmem", "maxMemory", "--ram", "mem_mb" */
static bool ends_with_memory(const struct setting *setting)
{
	static const char *const units[] = {"_mb", "_gb", "-mb", "-gb"};
	char name[NAME_SIZE];

	memcpy(name, setting->name, sizeof name);
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (ends_with(name, units[i]))
			name[strlen(name) - strlen(units[i])] = '\0';
	return ends_with(name, "mem") || ends_with(name, "memory") || ends_with(name, "-ram") ||
	       ends_with(name, "_ram") || ends_with(setting->written, "RAM");
}

/* Any name that may be memory's, if its number has a unit. */
static bool hints_at_memory(const struct setting *setting)
{
	static const char *const options[] = {"-m", "-M", "-mx", "-S", "--buffer-size"};

	for (size_t i = 0; i < COUNT_OF(options); i++)
		if (strcmp(setting->written, options[i]) == 0)
			return true;
	return ends_with_memory(setting) || strstr(setting->name, "mem") ||
	       strstr(setting->name, "heap") || strstr(setting->name, "old-space-size");
}

/* For most programs, -m with a bare number is a length, a mode or a count. */
static bool program_takes_m_for_memory(const char *text, const char *at)
{
	static const char *const programs[] = {"spades.py ",  "megahit ", "kmc ",   "cd-hit ",
					       "cd-hit-est ", "mapdl ",	  "molpro "};
	const char *const line = start_of_line(
		text, at, at - text > VARIABLES_UP_TO ? COMMAND_REACH : VARIABLE_REACH);
	const char *start = at;

	while (start > line && !strchr(";|&", start[-1]))
		start--;
	for (size_t i = 0; i < COUNT_OF(programs); i++)
		if (holds(start, at, programs[i]))
			return true;
	return false;
}

/* Without a unit, the name or the program must say so plainly. 0 and 1 switch something. */
static bool is_memory(const struct setting *setting, const char *text, const char *at)
{
	if (has_unit(setting))
		return hints_at_memory(setting);
	if (is_name_byte(setting->unit) || setting->unit == '.' || setting->number <= 1)
		return false;
	if (strcmp(setting->name, "-m") == 0)
		return program_takes_m_for_memory(text, at);
	return ends_with_memory(setting) ||
	       (*setting->name == '-' &&
		(strstr(setting->name, "memory") || strstr(setting->name, "old-space-size")));
}

/* After a number's whole part: the G of "3G", of "3.5G" and of Groovy's "3.GB". A fraction with no
 * unit stays a '.'. */
static char unit_at(const char *at)
{
	const char *const after = *at == '.' ? at + 1 + strspn(at + 1, "0123456789") : at;

	return *(is_letter(*after) ? after : at);
}

/* Slurm's own options are srun's, or those of another job that the script submits, as Snakemake's
 * resources are. In a submit line, they may follow --wrap. */
static bool is_for_slurm(const char *text, const char *at, const char *name, uint32_t line)
{
	const char *const start = start_of_line(text, at, COMMAND_REACH);

	return starts_with(name, "--mem-per-") || holds(start, at, "--default-resources") ||
	       (strcmp(name, "--mem") == 0 &&
		(!line || holds(start, at, "sbatch") || holds(start, at, "salloc")));
}

/* "--threads 16", "-j16", "+p16", "OMP_NUM_THREADS=16", "Pool(16)", "mc.cores = 16", "-m ${N}G" */
static bool scan_setting(const char *text, const char *start, struct setting *setting)
{
	const char *at = start + (*start == '+');
	size_t length;

	while (is_name_byte(*at) && !is_digit(*at) && at - start < NAME_SIZE - 1)
		at++;
	length = (size_t)(at - start);
	at += starts_with(at, " = ");
	if (!scan_char(&at, '=') && !scan_char(&at, '(') && !starts_option(*start) &&
	    !follows(text, start, "setenv "))
		return false;
	at += strspn(at, " \t\"'");
	/* MATLAB's "parpool('local', 16)" */
	if (starts_with(at, "local',") || starts_with(at, "local\","))
		at += strspn(at, "local'\", ");
	if (!is_digit(*at) && *at != '$')
		return false;
	*setting = (struct setting){0};
	memcpy(setting->written, start, length);
	memcpy(setting->name, start, length);
	make_lower_case(setting->name);
	if (*at == '$' && (names_threads(setting->name) || hints_at_memory(setting))) {
		const char *const end = at[1] == '{' ? at + 2 + variable_length(at + 2) : at;

		setting->unit = (char)(*end == '}' && is_letter(end[1]) ? end[1] : '\0');
		at = value_of_variable(text, at);
	}
	if (!scan_u64(&at, &setting->number))
		return false;
	setting->unit = (char)(setting->unit ? setting->unit : unit_at(at));
	return true;
}

static void read_setting(struct commands *commands, const char *text, const char *at, uint32_t line)
{
	struct setting setting;

	if (!scan_setting(text, at, &setting))
		return;
	if (!is_name_byte(setting.unit) && setting.unit != '.' && names_threads(setting.name) &&
	    setting.number <= UINT32_MAX)
		note_threads(commands, (uint32_t)setting.number, line);
	else if (!commands->fix_memory && is_memory(&setting, text, at) &&
		 !is_for_slurm(text, at, setting.name, line))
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
		if (!commands->fix_memory && it_or_its_copy(is_in_arithmetic, text, at))
			commands_fix_memory(commands, FIXED_BY_ARITHMETIC, line);
	} else if (starts_with(at, "SLURM_CPUS_") || starts_with(at, "SLURM_NTASKS") ||
		   starts_with(at, "SLURM_JOB_CPUS_")) {
		if (!commands->fix_cpus && it_or_its_copy(is_reduced, text, at))
			commands_fix_cpus(commands, FIXED_BY_ARITHMETIC, line);
		read_setting(commands, text, at, line);
	} else if (starts_with(at, "SLURM_ARRAY_TASK_") &&
		   !starts_with(at, "SLURM_ARRAY_TASK_ID")) {
		if (!commands->array_extent_line && at[variable_length(at)] != '=')
			commands->array_extent_line = line;
	} else if (follows(text, at, "%") && strncasecmp(at, "maxcore ", strlen("maxcore ")) == 0) {
		/* ORCA's memory for each process, in an input that the script writes. */
		if (!follows_the_job(at + strlen("maxcore ")))
			commands_fix_memory(commands, FIXED_BY_SIZE, line);
	} else if (starts_with(at, "shm") && follows(text, at, "/dev/")) {
		commands_fix_memory(commands, FIXED_BY_FILES_IN_MEMORY, line);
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
