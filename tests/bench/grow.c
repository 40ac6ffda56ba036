/*
 * Prints SQL that fills the empty association, job and step tables of cluster alpha with the
 * year 2026 (UTC), and adds the users and accounts. The same arguments give the same bytes.
 *
 *     grow JOBS [even|bursty] [all|jobs|steps]
 *
 * even    A steady stream of jobs with about two steps each, under auto-increment keys.
 * bursty  Mostly short array tasks in bursts, with extern steps, more steps and wider jobs,
 *         under SLUID keys above 2^63.
 *
 * `steps` prints only the step table and `jobs` all the rest, so that two clients can load at once.
 * JOBS counts rows of the job table. These are the same in every database:
 *
 *     job 1000     an ordinary job with a batch step and one srun step
 *     job 1001     100,000 srun steps (JOBS / 2 if that is fewer), ended in January
 *     job 1002     an array of 50,000 tasks (JOBS / 4 if that is fewer), ended in January
 *     user heavy   uid 10000, account acct00: the most jobs, including those three
 *     user rare    uid 10499, account acct49: five jobs, one of them in June
 *
 * The other users are user001 to user498. GPUs are TRES 1001, as in the recordings.
 * The schema must be of Slurm 21.08 or later, which added submit_line.
 */
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define U64 "%" PRIu64
#define NO_VAL 4294967294u
#define MEM_PER_CPU (UINT64_C(1) << 63)
#define MIB (UINT64_C(1) << 20)
#define SLUID_CLUSTER UINT64_C(0xFBB)

enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };
enum { YEAR_START = 1767225600, YEAR_END = YEAR_START + 365 * DAY };
enum { USERS = 500, ACCOUNTS = 50, HEAVY_USER = 0, RARE_USER = USERS - 1, RARE_JOBS = 5 };
enum { FIRST_UID = 10000, FIRST_GID = 20000, ROOT_ASSOC = 1, FIRST_ACCOUNT_ASSOC = 3 };
enum { FIRST_USER_ASSOC = FIRST_ACCOUNT_ASSOC + ACCOUNTS, USERS_PER_ACCOUNT = USERS / ACCOUNTS };
enum { FIRST_JOB_ID = 1000, BIG_ARRAY_TASKS = 50000, BIG_JOB_STEPS = 100000, LAST_HOUR_JOBS = 300 };
enum { MIN_JOBS = 1000, MAX_JOBS = 60000000, NODES = 900, SCRIPTS_PER_USER = 12 };
enum { STATEMENT_BYTES = 1 << 19, ROW_BYTES = 1 << 12, MAX_RERUNS = 1024, TEXT_BYTES = 160 };
enum { BATCH_STEP = -5, EXTERN_STEP = -4, OUT_OF_MEMORY_STATUS = 253, KILLED_STATUS = 15 };

enum state {
	PENDING = 0,
	RUNNING = 1,
	COMPLETED = 3,
	CANCELLED = 4,
	FAILED = 5,
	TIMEOUT = 6,
	NODE_FAIL = 7,
	PREEMPTED = 8,
	OUT_OF_MEMORY = 11,
	REQUEUED = 1024,
	RESIZING = 8192
};

struct shape {
	const char *name;
	bool sluid_keys, extern_steps;
	unsigned arrays_per_mille, max_array_tasks, max_task_seconds;
	unsigned multi_node_percent, max_nodes, srun_percent, max_srun_steps;
};

static const struct shape shapes[] = {
	{"even", false, false, 20, 32, 8 * HOUR, 10, 16, 45, 3},
	{"bursty", true, true, 30, 1500, 10 * MINUTE, 25, 128, 70, 5},
};

struct random {
	uint64_t state;
};

/* What a user submits again and again under one name. */
struct script {
	const char *name;
	unsigned nodes, cpus_per_node, gpus_per_node, mem_per_node, srun_steps;
	unsigned usual_seconds, cpu_percent, mem_percent;
	bool mem_per_cpu;
};

struct job {
	struct script script;
	uint64_t key;
	unsigned id, array_id, array_task, user, first_node, limit_minutes, exit_status;
	unsigned submit, eligible, start, end;
	enum state state;
	bool follows_resize;
};

struct step {
	int id;
	unsigned nodes, tasks, start, end, exit_status;
	enum state state;
	bool does_the_work;
};

struct usage {
	uint64_t cpu_ms, mem, read, written, vmem, faults;
};

struct text {
	char chars[TEXT_BYTES];
};

struct insert {
	const char *head;
	bool wanted;
	size_t length;
	char rows[STATEMENT_BYTES + ROW_BYTES];
};

struct year {
	const struct shape *shape;
	/* Steps draw from their own stream, so that leaving them out changes no job. */
	struct random job_random, step_random;
	struct insert jobs, steps;
	unsigned rows, rows_wanted, landmark_rows, next_id, rare_jobs, rerun_count;
	uint64_t last_key;
	struct job reruns[MAX_RERUNS];
};

static const char job_head[] =
	"INSERT INTO alpha_job_table (job_db_inx,id_job,id_array_job,id_array_task,het_job_id,"
	"het_job_offset,id_user,id_group,id_assoc,id_qos,id_resv,id_wckey,account,job_name,"
	"work_dir,submit_line,state,state_reason_prev,exit_code,derived_ec,flags,priority,"
	"timelimit,time_submit,time_eligible,time_start,time_end,mod_time,kill_requid,`partition`,"
	"cpus_req,mem_req,tres_req,nodes_alloc,nodelist,node_inx,tres_alloc) VALUES\n";

static const char step_head[] =
	"INSERT INTO alpha_step_table (job_db_inx,id_step,state,exit_code,time_start,time_end,"
	"task_cnt,step_name,submit_line,nodes_alloc,nodelist,node_inx,tres_alloc,"
	"user_sec,user_usec,sys_sec,sys_usec,"
	"tres_usage_in_tot,tres_usage_out_tot,tres_usage_in_ave,tres_usage_out_ave,"
	"tres_usage_in_max,tres_usage_out_max,tres_usage_in_min,tres_usage_out_min,"
	"tres_usage_in_max_taskid,tres_usage_in_max_nodeid,"
	"tres_usage_out_max_taskid,tres_usage_out_max_nodeid,"
	"tres_usage_in_min_taskid,tres_usage_in_min_nodeid,"
	"tres_usage_out_min_taskid,tres_usage_out_min_nodeid) VALUES\n";

static unsigned smaller(unsigned a, unsigned b)
{
	return a < b ? a : b;
}

/* SplitMix64: rand() would give each C library a different database. */
static uint64_t next_random(struct random *random)
{
	uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);

	bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
	bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
	return bits ^ bits >> 31;
}

static unsigned between(struct random *random, unsigned low, unsigned high)
{
	return low + (unsigned)(next_random(random) % (high - low + 1));
}

static bool chance(struct random *random, unsigned percent)
{
	return between(random, 0, 99) < percent;
}

/* Every doubling from low to high is about as likely as any other. */
static unsigned log_between(struct random *random, unsigned low, unsigned high)
{
	unsigned doublings = 0;

	while (low << (doublings + 1) < high)
		doublings++;

	const unsigned from = low << between(random, 0, doublings);

	return between(random, from, smaller(2 * from, high));
}

__attribute__((format(printf, 1, 2))) static struct text text_of(const char *format, ...)
{
	struct text text;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text.chars, sizeof(text.chars), format, arguments);
	va_end(arguments);
	return text;
}

__attribute__((format(printf, 2, 3))) static void add(struct insert *insert, const char *format,
						      ...)
{
	const size_t room = sizeof(insert->rows) - insert->length;
	va_list arguments;

	va_start(arguments, format);
	const int length = vsnprintf(insert->rows + insert->length, room, format, arguments);

	va_end(arguments);
	if (length < 0 || (size_t)length >= room)
		abort();
	insert->length += (size_t)length;
}

static void flush_rows(struct insert *insert)
{
	if (insert->length > 0)
		printf("%s%s;\n", insert->head, insert->rows);
	insert->length = 0;
}

static void begin_row(struct insert *insert)
{
	if (insert->length >= STATEMENT_BYTES)
		flush_rows(insert);
	add(insert, insert->length > 0 ? ",\n(" : "(");
}

static struct text user_name(unsigned user)
{
	if (user == HEAVY_USER)
		return text_of("heavy");
	return user == RARE_USER ? text_of("rare") : text_of("user%03u", user);
}

static unsigned account_of(unsigned user)
{
	return user % ACCOUNTS;
}

static struct text account_name(unsigned account)
{
	return text_of("acct%02u", account);
}

static void print_users_and_accounts(void)
{
	printf("INSERT IGNORE INTO user_table (creation_time,name,admin_level) VALUES\n"
	       "(%d,'root',3)",
	       YEAR_START);
	for (unsigned user = 0; user < USERS; user++)
		printf(",\n(%d,'%s',1)", YEAR_START, user_name(user).chars);
	printf(";\nINSERT IGNORE INTO acct_table (creation_time,name,description,organization) "
	       "VALUES\n(%d,'root','root','root')",
	       YEAR_START);
	for (unsigned account = 0; account < ACCOUNTS; account++)
		printf(",\n(%d,'%s','group','lab')", YEAR_START, account_name(account).chars);
	puts(";");
}

static void print_associations(void)
{
	printf("INSERT INTO alpha_assoc_table (creation_time,id_assoc,is_def,user,acct,parent_acct,"
	       "qos) VALUES\n(%d,%d,0,'','root','',',1,'),\n(%d,%d,1,'root','root','','')",
	       YEAR_START, ROOT_ASSOC, YEAR_START, ROOT_ASSOC + 1);
	for (unsigned account = 0; account < ACCOUNTS; account++)
		printf(",\n(%d,%u,0,'','%s','root','')", YEAR_START, FIRST_ACCOUNT_ASSOC + account,
		       account_name(account).chars);
	for (unsigned user = 0; user < USERS; user++)
		printf(",\n(%d,%u,1,'%s','%s','','')", YEAR_START, FIRST_USER_ASSOC + user,
		       user_name(user).chars, account_name(account_of(user)).chars);
	puts(";");
}

static void print_update_if_column_exists(const char *column, const char *assignments)
{
	printf("SET @update = IF(EXISTS(SELECT 1 FROM information_schema.columns WHERE "
	       "table_schema = DATABASE() AND table_name = 'alpha_assoc_table' AND "
	       "column_name = '%s'), \"UPDATE alpha_assoc_table SET %s\", 'DO 0');\n"
	       "PREPARE statement FROM @update;\nEXECUTE statement;\n",
	       column, assignments);
}

/* No column for the account tree is in every release, so the server picks those it has. */
static void print_account_tree(void)
{
	const int span = 2 * (USERS_PER_ACCOUNT + 1);
	char assignments[ROW_BYTES];

	snprintf(assignments, sizeof(assignments),
		 "lft = IF(acct = 'root', id_assoc, 4 + %d * RIGHT(acct, 2) + "
		 "IF(user = '', 0, 1 + 2 * ((id_assoc - %d) DIV %d))), "
		 "rgt = IF(user != '', lft + 1, IF(acct = 'root', %d, lft + %d))",
		 span, FIRST_USER_ASSOC, ACCOUNTS, 4 + span * ACCOUNTS, span - 1);
	print_update_if_column_exists("lft", assignments);
	snprintf(assignments, sizeof(assignments),
		 "id_parent = IF(acct = 'root', user != '', "
		 "IF(user = '', %d, %d + RIGHT(acct, 2))), "
		 "lineage = CONCAT('/', IF(acct = 'root', '', CONCAT(acct, '/')), "
		 "IF(user = '', '', CONCAT('0-', user, '/')))",
		 ROOT_ASSOC, FIRST_ACCOUNT_ASSOC);
	print_update_if_column_exists("lineage", assignments);
}

static struct text allocation(const struct script *script, unsigned nodes, const char *energy,
			      bool billed)
{
	const unsigned cpus = nodes * script->cpus_per_node, gpus = nodes * script->gpus_per_node;

	return text_of("1=%u,2=%u,%s4=%u%s%s", cpus, nodes * script->mem_per_node, energy, nodes,
		       billed ? text_of(",5=%u", cpus).chars : "",
		       gpus > 0 ? text_of(",1001=%u", gpus).chars : "");
}

/* Wide jobs seldom get neighbours only, so their last node stands apart. */
static void add_nodes(struct insert *insert, unsigned first, unsigned nodes)
{
	const unsigned last = first + nodes - 1;

	if (nodes == 1)
		add(insert, "1,'cn%03u','%u',", first, first - 1);
	else if (nodes < 4)
		add(insert, "%u,'cn[%03u-%03u]','%u-%u',", nodes, first, last, first - 1, last - 1);
	else
		add(insert, "%u,'cn[%03u-%03u,%03u]','%u-%u,%u',", nodes, first, last - 1, last + 9,
		    first - 1, last - 2, last + 8);
}

static struct usage usage_of_average_task(struct random *random, const struct job *job,
					  const struct step *step)
{
	const struct script *const script = &job->script;
	const uint64_t cpu_seconds = (uint64_t)(step->end - step->start) * script->cpus_per_node;
	const unsigned mem_percent = step->state == OUT_OF_MEMORY ? 100 : script->mem_percent;
	const unsigned tasks_per_node = step->tasks / step->nodes;
	struct usage usage = {0};

	if (step->does_the_work) {
		usage.cpu_ms = cpu_seconds * script->cpu_percent * between(random, 850, 1000) / 100;
		usage.cpu_ms /= tasks_per_node;
		usage.mem = script->mem_per_node * MIB / 100 * mem_percent / tasks_per_node;
		usage.mem = usage.mem / 1000 * between(random, 850, 1000);
		usage.read = (uint64_t)log_between(random, 1000, 1 << 30) * 7;
		usage.written = log_between(random, 1, 1 << 30);
		usage.faults = log_between(random, 1, 4096) - 1;
	} else {
		usage.cpu_ms = step->id == EXTERN_STEP ? 0 : 10 * between(random, 1, 40);
		usage.mem = between(random, 1 << 20, 12 << 20);
		usage.read = between(random, 2000, 90000);
		usage.written = between(random, 1, 900);
	}
	usage.vmem = usage.mem + usage.mem / 4;
	return usage;
}

static struct usage scaled(const struct usage *usage, unsigned percent)
{
	const uint64_t page = 4096;

	return (struct usage){
		.cpu_ms = usage->cpu_ms * percent / 100,
		.mem = usage->mem / page * percent / 100 * page,
		.read = usage->read * percent / 100,
		.written = usage->written * percent / 100,
		.vmem = usage->vmem / page * percent / 100 * page,
		.faults = usage->faults * percent / 100,
	};
}

static void add_in_and_out(struct insert *insert, const struct usage *average, unsigned percent)
{
	const struct usage usage = scaled(average, percent);

	add(insert, ",'1=" U64 ",2=" U64 ",3=0,6=" U64 ",7=" U64 ",8=" U64 "','3=0,6=" U64 "'",
	    usage.cpu_ms, usage.mem, usage.read, usage.vmem, usage.faults, usage.written);
}

static void add_task_and_node_ids(struct insert *insert, const struct step *step, unsigned task)
{
	const unsigned node = task / (step->tasks / step->nodes);

	add(insert, ",'1=%u,2=%u,6=%u,7=%u,8=%u','1=%u,2=%u,3=%u,6=%u,7=%u,8=%u'", task, task, task,
	    task, task, node, node, node, node, node, node);
	add(insert, ",'6=%u','3=%u,6=%u'", task, node, node);
}

static void add_cpu_times(struct insert *insert, struct random *random, uint64_t cpu_ms)
{
	const uint64_t total = cpu_ms * 1000 + between(random, 0, 999), second = 1000000;
	const uint64_t system = total / 1000 * between(random, 2, 80), user = total - system;

	add(insert, U64 "," U64 "," U64 "," U64, user / second, user % second, system / second,
	    system % second);
}

static void add_usage(struct year *year, const struct job *job, const struct step *step)
{
	struct random *const random = &year->step_random;
	const struct usage average = usage_of_average_task(random, job, step);
	const unsigned spread = step->tasks > 1 ? between(random, 1, 15) : 0;

	add_cpu_times(&year->steps, random, average.cpu_ms * step->tasks);
	add_in_and_out(&year->steps, &average, 100 * step->tasks);
	add_in_and_out(&year->steps, &average, 100);
	add_in_and_out(&year->steps, &average, 100 + spread);
	add_in_and_out(&year->steps, &average, 100 - spread);
	add_task_and_node_ids(&year->steps, step, between(random, 0, step->tasks - 1));
	add_task_and_node_ids(&year->steps, step, between(random, 0, step->tasks - 1));
}

static void add_step_name_and_command(struct insert *insert, const struct job *job, int id)
{
	if (id < 0)
		add(insert, "'%s',NULL,", id == BATCH_STEP ? "batch" : "extern");
	else
		add(insert, "'%s','srun ./%s part%d.in',", job->script.name, job->script.name, id);
}

static void add_step(struct year *year, const struct job *job, const struct step *step)
{
	struct insert *const insert = &year->steps;

	begin_row(insert);
	add(insert, U64 ",%d,%d,%u,%u,%u,%u,", job->key, step->id, (int)step->state,
	    step->exit_status, step->start, step->end, step->tasks);
	add_step_name_and_command(insert, job, step->id);
	add_nodes(insert, job->first_node, step->nodes);
	add(insert, "'%s',",
	    allocation(&job->script, step->nodes, "", step->id == EXTERN_STEP).chars);
	if (step->end != 0)
		add_usage(year, job, step);
	else
		add(insert, "0,0,0,0,'','','','','','','','','','','','','','','',''");
	add(insert, ")");
}

/* Slurm addresses the end of a step that spans a resize to the new row, where it is lost. */
static struct step step_lasting_to_the_end(const struct job *job, int id, unsigned nodes)
{
	struct step step = {.id = id,
			    .nodes = nodes,
			    .tasks = nodes,
			    .start = job->start,
			    .end = job->end,
			    .state = job->state,
			    .exit_status = job->exit_status};

	if (job->state == RUNNING || job->state == RESIZING) {
		step.state = RUNNING;
		step.end = 0;
	} else if (id == EXTERN_STEP) {
		step.state = COMPLETED;
		step.exit_status = 0;
	} else if (job->state != COMPLETED && job->state != FAILED && job->state != OUT_OF_MEMORY) {
		step.state = CANCELLED;
		step.exit_status = KILLED_STATUS;
	}
	return step;
}

static struct step srun_step(const struct job *job, unsigned number)
{
	const struct script *const script = &job->script;
	const uint64_t seconds = (job->end != 0 ? job->end : YEAR_END) - job->start;
	struct step step = step_lasting_to_the_end(job, (int)number, script->nodes);

	step.does_the_work = true;
	step.tasks = script->nodes > 1 || script->mem_per_cpu
			     ? script->nodes * script->cpus_per_node
			     : 1;
	step.start += (unsigned)(seconds * number / script->srun_steps);
	if (number + 1 < script->srun_steps) {
		step.end = job->start + (unsigned)(seconds * (number + 1) / script->srun_steps);
		step.state = COMPLETED;
		step.exit_status = 0;
	}
	return step;
}

static void add_batch_and_extern_steps(struct year *year, const struct job *job)
{
	struct step batch = step_lasting_to_the_end(job, BATCH_STEP, 1);
	const struct step external = step_lasting_to_the_end(job, EXTERN_STEP, job->script.nodes);

	batch.does_the_work = job->script.srun_steps == 0;
	add_step(year, job, &batch);
	if (year->shape->extern_steps)
		add_step(year, job, &external);
}

static void add_steps(struct year *year, const struct job *job)
{
	if (!job->follows_resize)
		add_batch_and_extern_steps(year, job);
	for (unsigned number = 0; number < job->script.srun_steps; number++) {
		const struct step step = srun_step(job, number);

		add_step(year, job, &step);
	}
}

static void add_job_identity(struct insert *insert, const struct job *job)
{
	const unsigned account = account_of(job->user);

	add(insert, U64 ",%u,%u,%u,0,%u,%u,%u,%u,1,0,0,'%s','%s','/scratch/%s/%s',", job->key,
	    job->id, job->array_id, job->array_task, NO_VAL, FIRST_UID + job->user,
	    FIRST_GID + account, FIRST_USER_ASSOC + job->user, account_name(account).chars,
	    job->script.name, user_name(job->user).chars, job->script.name);
}

static unsigned requested_mem(const struct script *script)
{
	return script->mem_per_node / (script->mem_per_cpu ? script->cpus_per_node : 1);
}

static void add_submit_line(struct insert *insert, const struct job *job)
{
	const struct script *const script = &job->script;

	add(insert, "'sbatch -N%u --ntasks-per-node=%u --mem%s=%uM -t %u %s.sh',", script->nodes,
	    script->cpus_per_node, script->mem_per_cpu ? "-per-cpu" : "", requested_mem(script),
	    job->limit_minutes, script->name);
}

static void add_job_outcome(struct insert *insert, const struct job *job)
{
	const unsigned backfilled_and_started = 0x18;

	add(insert, "%d,0,%u,%u,%u,%u,%u,%u,%u,%u,%u,%u,", (int)job->state, job->exit_status,
	    job->script.srun_steps > 0 ? job->exit_status : 0,
	    job->start != 0 ? backfilled_and_started : 0, 1000 + job->id % 9000, job->limit_minutes,
	    job->submit, job->eligible, job->start, job->end,
	    job->end != 0 ? job->end : job->submit);
	if (job->state == CANCELLED)
		add(insert, "%u,", FIRST_UID + job->user);
	else
		add(insert, "DEFAULT,");
}

static const char *partition_of(const struct script *script)
{
	if (script->gpus_per_node > 0)
		return "gpu";
	return script->nodes > 1 ? "parallel" : "shared";
}

static void add_job_resources(struct insert *insert, const struct job *job)
{
	const struct script *const script = &job->script;
	const char *const energy = job->end != 0 ? "3=18446744073709551614," : "";

	add(insert, "'%s',%u," U64 ",'%s',", partition_of(script),
	    script->nodes * script->cpus_per_node,
	    requested_mem(script) | (script->mem_per_cpu ? MEM_PER_CPU : 0),
	    allocation(script, script->nodes, "", true).chars);
	if (job->start == 0) {
		add(insert, "0,'None assigned',NULL,''");
		return;
	}
	add_nodes(insert, job->first_node, script->nodes);
	add(insert, "'%s'", allocation(script, script->nodes, energy, true).chars);
}

static void add_job(struct insert *insert, const struct job *job)
{
	begin_row(insert);
	add_job_identity(insert, job);
	add_submit_line(insert, job);
	add_job_outcome(insert, job);
	add_job_resources(insert, job);
	add(insert, ")");
}

static uint64_t next_key(struct year *year, unsigned submit)
{
	if (!year->shape->sluid_keys)
		return ++year->last_key;

	const uint64_t sluid = SLUID_CLUSTER << 52 | (uint64_t)submit * 1000 << 10;
	const uint64_t later = year->last_key + (between(&year->job_random, 1, 4) << 10);

	return year->last_key = sluid > later ? sluid : later;
}

static void stop_at_year_end(struct job *job)
{
	if (job->end < YEAR_END)
		return;
	if (job->start >= YEAR_END)
		job->start = 0;
	job->state = job->start != 0 ? RUNNING : PENDING;
	job->end = 0;
	job->exit_status = 0;
}

static void record(struct year *year, struct job job)
{
	stop_at_year_end(&job);
	job.key = next_key(year, job.submit);
	year->rows++;
	if (year->jobs.wanted)
		add_job(&year->jobs, &job);
	if (year->steps.wanted && job.start != 0)
		add_steps(year, &job);
}

static void choose_resources(struct script *script, struct random *random,
			     const struct shape *shape, bool multi_node)
{
	script->nodes = multi_node ? log_between(random, 2, shape->max_nodes) : 1;
	script->cpus_per_node = 1u << between(random, multi_node ? 4 : 0, multi_node ? 6 : 5);
	script->gpus_per_node = chance(random, 8) ? 1u << between(random, 0, 2) : 0;
	script->mem_per_node = script->cpus_per_node * (500u << between(random, 0, 4));
	script->mem_per_cpu = chance(random, 40);
	if (multi_node || chance(random, shape->srun_percent))
		script->srun_steps = between(random, 1, shape->max_srun_steps);
}

static struct script script_of(const struct shape *shape, unsigned user, unsigned number,
			       bool multi_node)
{
	static const char *const names[] = {
		"align",
		"bwa_mem",
		"gromacs_prod",
		"vasp_relax",
		"train",
		"train_resnet50",
		"wrap",
		"blastp",
		"lammps",
		"namd_equil",
		"openfoam",
		"wrf_forecast",
		"run",
		"job",
		"test",
		"analysis",
		"bootstrap",
		"fmriprep",
		"gatk_haplotype",
		"alphafold",
		"mcmc_chain",
		"param_sweep",
		"jupyter",
		"matlab",
		"orca_opt",
		"star_index",
		"preprocess",
		"sim",
	};
	struct random random = {(user * SCRIPTS_PER_USER + number) * 2 + multi_node};
	struct script script = {.name = names[next_random(&random) % COUNT(names)]};

	choose_resources(&script, &random, shape, multi_node);
	script.usual_seconds = log_between(&random, 10, 2 * DAY);
	script.cpu_percent = between(&random, chance(&random, 50) ? 80 : 2, 100);
	script.mem_percent = log_between(&random, 2, 85);
	return script;
}

static void fail_early(struct job *job, struct random *random, enum state state, unsigned status)
{
	job->state = state;
	job->exit_status = status;
	job->end = job->start + log_between(random, 1, job->end - job->start);
}

static void choose_outcome(struct job *job, struct random *random)
{
	static const unsigned exit_codes[] = {1, 1, 1, 1, 2, 127, 134, 137, 139, 255};
	const unsigned per_mille = between(random, 0, 999);

	job->state = COMPLETED;
	job->exit_status = 0;
	if (per_mille < 100) {
		fail_early(job, random, FAILED, exit_codes[per_mille % COUNT(exit_codes)] << 8);
	} else if (per_mille < 140) {
		fail_early(job, random, CANCELLED, 0);
	} else if (per_mille < 160) {
		fail_early(job, random, OUT_OF_MEMORY, OUT_OF_MEMORY_STATUS);
	} else if (per_mille < 162) {
		fail_early(job, random, NODE_FAIL, 1 << 8);
	} else if (per_mille < 165) {
		fail_early(job, random, PREEMPTED, 0);
	} else if (per_mille < 195) {
		job->state = TIMEOUT;
		job->end = job->start + job->limit_minutes * MINUTE + between(random, 0, 29);
	} else if (per_mille < 220 && !job->follows_resize) {
		job->state = CANCELLED;
		job->end = job->start;
		job->start = 0;
	}
}

static void run_after(struct job *job, struct random *random, unsigned wait)
{
	const unsigned usual = job->script.usual_seconds;

	job->limit_minutes = (2 * usual / (15 * MINUTE) + 1) * 15;
	job->first_node = between(random, 1, NODES - job->script.nodes - 9);
	job->start = job->eligible + wait;
	job->end = job->start + between(random, usual / 2, usual + usual / 2);
	choose_outcome(job, random);
}

static unsigned queue_wait(struct random *random)
{
	return log_between(random, 1, chance(random, 85) ? 2 * HOUR : 3 * DAY);
}

static struct job rerun_of(const struct job *first, struct random *random)
{
	struct job rerun = *first;

	rerun.submit = rerun.eligible = first->end;
	rerun.follows_resize = first->state == RESIZING;
	if (rerun.follows_resize)
		rerun.script.nodes /= 2;
	else
		rerun.eligible += 2 * MINUTE;
	run_after(&rerun, random, rerun.follows_resize ? 0 : queue_wait(random));
	if (rerun.follows_resize)
		rerun.first_node = first->first_node;
	return rerun;
}

static unsigned rows_left(const struct year *year)
{
	return year->rows_wanted - year->rows - year->rerun_count;
}

static void sometimes_requeue_or_resize(struct year *year, struct job *job)
{
	const unsigned per_mille = between(&year->job_random, 0, 999);
	const bool resized = per_mille == 999 && job->script.nodes > 1;

	if (job->state != COMPLETED || job->end >= YEAR_END - HOUR || job->user == RARE_USER ||
	    year->rerun_count == MAX_RERUNS || rows_left(year) <= LAST_HOUR_JOBS)
		return;
	if (per_mille >= 12 && !resized)
		return;
	job->state = resized	      ? RESIZING
		     : per_mille < 8  ? REQUEUED
		     : per_mille < 10 ? PREEMPTED
				      : NODE_FAIL;
	year->reruns[year->rerun_count++] = rerun_of(job, &year->job_random);
}

static struct job *earliest_rerun(struct year *year)
{
	struct job *earliest = NULL;

	for (unsigned i = 0; i < year->rerun_count; i++)
		if (!earliest || year->reruns[i].submit < earliest->submit)
			earliest = &year->reruns[i];
	return earliest;
}

static void record_reruns_until(struct year *year, unsigned now)
{
	struct job *rerun;

	while ((rerun = earliest_rerun(year)) && rerun->submit <= now) {
		record(year, *rerun);
		*rerun = year->reruns[--year->rerun_count];
	}
}

static struct job new_job(struct year *year, unsigned user, unsigned now, bool multi_node)
{
	const unsigned number = between(&year->job_random, 0, SCRIPTS_PER_USER - 1);

	return (struct job){.script = script_of(year->shape, user, number, multi_node),
			    .id = year->next_id++,
			    .array_task = NO_VAL,
			    .user = user,
			    .submit = now,
			    .eligible = now,
			    .first_node = 1};
}

static void submit_single_job(struct year *year, unsigned user, unsigned now)
{
	struct random *const random = &year->job_random;
	struct job job = new_job(year, user, now, chance(random, year->shape->multi_node_percent));

	run_after(&job, random, queue_wait(random));
	sometimes_requeue_or_resize(year, &job);
	record(year, job);
}

/* The array's own row comes first and keeps its id, but ends up as the last task. */
static void submit_tasks(struct year *year, struct job job, unsigned tasks, bool with_reruns)
{
	struct random *const random = &year->job_random;
	const unsigned wait = queue_wait(random), at_once = between(random, 50, 200);

	job.array_id = job.id;
	for (unsigned i = 0; i < tasks; i++) {
		job.id = i == 0 ? job.array_id : year->next_id++;
		job.array_task = (i + tasks - 1) % tasks;
		run_after(&job, random, wait + job.array_task * job.script.usual_seconds / at_once);
		if (with_reruns)
			sometimes_requeue_or_resize(year, &job);
		record(year, job);
	}
}

static void submit_array(struct year *year, unsigned user, unsigned now)
{
	const unsigned tasks = log_between(&year->job_random, 4, year->shape->max_array_tasks);
	/* A task that is requeued takes two rows. */
	const unsigned room = (rows_left(year) - LAST_HOUR_JOBS + 1) / 2;
	struct job job = new_job(year, user, now, false);

	job.script.usual_seconds =
		log_between(&year->job_random, 10, year->shape->max_task_seconds);
	submit_tasks(year, job, smaller(tasks, room), true);
}

static struct job landmark(struct year *year, unsigned srun_steps, unsigned seconds)
{
	struct job job = new_job(year, HEAVY_USER, YEAR_START + year->rows, false);

	job.script = (struct script){.name = "sweep",
				     .nodes = 1,
				     .cpus_per_node = 4,
				     .mem_per_node = 8000,
				     .srun_steps = srun_steps,
				     .usual_seconds = seconds,
				     .cpu_percent = 80,
				     .mem_percent = 40};
	job.start = job.submit + MINUTE;
	job.end = job.start + seconds;
	job.limit_minutes = 2 * seconds / MINUTE;
	job.state = COMPLETED;
	return job;
}

/* Ids follow submit order, so only the year's first jobs can keep theirs whatever JOBS is. */
static void submit_landmarks(struct year *year)
{
	record(year, landmark(year, 1, HOUR));
	record(year, landmark(year, smaller(BIG_JOB_STEPS, year->rows_wanted / 2), 5 * DAY));
	submit_tasks(year, landmark(year, 1, 10 * MINUTE),
		     smaller(BIG_ARRAY_TASKS, year->rows_wanted / 4), false);
	year->landmark_rows = year->rows;
}

/* Time advances with the rows written, which spreads any number of them over the year. */
static unsigned submit_clock(const struct year *year)
{
	const uint64_t done = year->rows + year->rerun_count - year->landmark_rows;
	const uint64_t all = year->rows_wanted - year->landmark_rows - LAST_HOUR_JOBS;

	return YEAR_START + MINUTE + (unsigned)(done * (365 * DAY - HOUR - MINUTE) / all);
}

static bool rare_user_is_due(const struct year *year, unsigned now)
{
	return year->rare_jobs < RARE_JOBS && now >= YEAR_START + (20 + 69 * year->rare_jobs) * DAY;
}

/* Zipf's law, near enough: a user's share falls as one over their rank. */
static unsigned pick_user(struct random *random)
{
	return chance(random, 5) ? HEAVY_USER : log_between(random, 1, RARE_USER) - 1;
}

static void submit_next(struct year *year)
{
	const unsigned now = submit_clock(year), user = pick_user(&year->job_random);

	record_reruns_until(year, now);
	if (rare_user_is_due(year, now)) {
		year->rare_jobs++;
		submit_single_job(year, RARE_USER, now);
	} else if (between(&year->job_random, 0, 999) < year->shape->arrays_per_mille) {
		submit_array(year, user, now);
	} else {
		submit_single_job(year, user, now);
	}
}

/* A rush at the end leaves jobs running and pending, however thinly the year is filled. */
static void submit_last_hour(struct year *year)
{
	record_reruns_until(year, YEAR_END);
	while (rows_left(year) > 0)
		submit_single_job(year, pick_user(&year->job_random), YEAR_END - rows_left(year));
}

static void print_year(struct year *year)
{
	/* slurmdbd also runs without strict mode, and leaves out columns that have no default. */
	puts("SET sql_mode = '';");
	if (year->jobs.wanted) {
		print_users_and_accounts();
		print_associations();
		print_account_tree();
	}
	submit_landmarks(year);
	while (rows_left(year) > LAST_HOUR_JOBS)
		submit_next(year);
	submit_last_hour(year);
	flush_rows(&year->jobs);
	flush_rows(&year->steps);
}

static const struct shape *shape_named(const char *name)
{
	for (size_t i = 0; i < COUNT(shapes); i++)
		if (strcmp(shapes[i].name, name) == 0)
			return &shapes[i];
	return NULL;
}

static bool read_arguments(struct year *year, int argc, char *const *argv)
{
	if (argc < 2 || argc > 4)
		return false;

	char *rest;
	const unsigned long jobs = strtoul(argv[1], &rest, 10);
	const char *const part = argc > 3 ? argv[3] : "all";

	year->rows_wanted = (unsigned)jobs;
	year->shape = shape_named(argc > 2 ? argv[2] : "even");
	year->jobs.wanted = strcmp(part, "all") == 0 || strcmp(part, "jobs") == 0;
	year->steps.wanted = strcmp(part, "all") == 0 || strcmp(part, "steps") == 0;
	return *rest == '\0' && jobs >= MIN_JOBS && jobs <= MAX_JOBS && year->shape &&
	       (year->jobs.wanted || year->steps.wanted);
}

int main(int argc, char **argv)
{
	static struct year year;

	if (!read_arguments(&year, argc, argv)) {
		fprintf(stderr,
			"usage: grow JOBS [even|bursty] [all|jobs|steps]\n"
			"JOBS is from %d to %d.\n",
			MIN_JOBS, MAX_JOBS);
		return 2;
	}
	year.jobs.head = job_head;
	year.steps.head = step_head;
	year.job_random.state = 2026;
	year.step_random.state = 6202;
	year.next_id = FIRST_JOB_ID;
	print_year(&year);
	if (fflush(stdout) != 0 || ferror(stdout)) {
		perror("grow: standard output");
		return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
