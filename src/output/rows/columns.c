/*
 * To add a column, add one entry below: its name, type, flags, the data that it needs, the
 * expression for its value, and its help. The expression can use job, usage, row and scratch.
 */
#include "output/rows/columns.h"

#include "analysis/usage/steps.h"
#include "output/rows/cell_values.h"
#include "slurm/job_texts.h"

#define JOB_OR_STEP (FOR_JOBS | FOR_STEPS)
#define JOB_OR_GROUP (FOR_JOBS | FOR_GROUPS)
#define NOT_GROUPS (JOB_OR_STEP | FOR_NODES)
#define NOT_NODES (JOB_OR_STEP | FOR_GROUPS)
#define ANY_ROW (NOT_GROUPS | FOR_GROUPS)
#define KEY (NOT_GROUPS | AS_KEY)
#define NODE_HEALTH (NEED_NODE_HEALTH | NEEDS_FOR_NODE_RUNS)
#define CPU_SUMS (NEED_CPU | NEED_TOTALS)

#define TOTAL(which) (row->totals.of[TOTAL_##which])
#define WASTED(which) totals_wasted_of(&row->totals, TOTAL_WASTED_##which)
#define OF_MAX_RSS(member, otherwise)                                                              \
	(usage->max_rss_step != NO_STEP ? JOB_STEP(job, usage->max_rss_step)->member : (otherwise))

/* clang-format off */
#define COLUMNS(X) \
X(JobID, TEXT, NOT_GROUPS, 0, cell_job_id(row, false, scratch), \
  "The id as sacct writes it: 123, 123_4, 123+1 or 123.batch") \
X(JobIDRaw, TEXT, NOT_GROUPS, 0, cell_job_id(row, true, scratch), \
  "The job's own number, which each task of an array has too") \
X(Cluster, TEXT, KEY | OF_HARDWARE, 0, job->cluster, "The cluster") \
X(User, TEXT, KEY, NEED_USER, job->user, "The owner") \
X(Group, TEXT, KEY, NEED_GROUP, job->group, "The owner's group") \
X(Account, TEXT, KEY, NEED_ACCOUNT, job->account, "The account charged") \
X(Partition, TEXT, KEY | OF_HARDWARE, NEED_PARTITION, job->partition, "The partition") \
X(QOS, TEXT, KEY, NEED_QOS, job->qos, "The quality of service") \
X(JobName, TEXT, KEY | MAY_SHRINK, NEED_NAME, job->name, "The name of the job or step") \
X(Rule, TEXT, KEY | SAME_WORK | MAY_SHRINK, NEEDS_FOR_RULE, cell_rule(job, scratch), \
  "Snakemake's rule or Nextflow's process, else the name") \
X(Comment, TEXT, NOT_GROUPS | MAY_SHRINK, NEED_COMMENT, job->comment, "The text of --comment") \
X(AdminComment, TEXT, FOR_JOBS | MAY_SHRINK, NEEDS_FOR_ADMIN_COMMENT, cell_admin_comment(job, scratch), \
  "An administrator's comment, without any jobstats summary") \
X(StdOut, TEXT, FOR_JOBS | MAY_SHRINK, NEEDS_FOR_OUTPUT_FILE, cell_output_file(job, scratch), \
  "The path of the output file (Slurm 24.05 and later)") \
X(WorkDir, TEXT, NOT_GROUPS | MAY_SHRINK, NEED_WORK_DIR, job->work_dir, "The working directory") \
X(SubmitLine, TEXT, NOT_GROUPS | MAY_SHRINK, NEED_SUBMIT_LINE, job->submit_line, \
  "The command that submitted it (Slurm 21.08 and later)") \
X(Array, TEXT, KEY | SAME_WORK | WITHIN_CLUSTER, 0, cell_array(job, scratch), "The array that it is a task of") \
X(State, TEXT, KEY | JUDGE_STATE, 0, row->states ? row->states : state_name(job->state), "The state, in one word") \
X(ExitCode, TEXT, JOB_OR_STEP | IS_EXIT_CODE, NEED_OUTCOME, cell_exit_code(job, scratch), \
  "code:signal, with the true code even above 127") \
X(CancelledBy, TEXT, JOB_OR_STEP, NEED_OUTCOME | NEED_USER, cell_cancelled_by(job), "Who cancelled it") \
X(FailedNode, TEXT, FOR_JOBS, NEED_OUTCOME, job->failed_node, \
  "The node that failed (Slurm 23.02 and later)") \
X(Findings, LIST, FOR_JOBS | MAY_SHRINK, NEEDS_FOR_FINDINGS, cell_findings(row, scratch), \
  "The codes of what is worth remarking on, the most important first") \
X(Submit, MOMENT, JOB_OR_STEP, 0, job->submit, "When it was submitted or requeued") \
X(Start, MOMENT, JOB_OR_STEP, 0, job->start, "When it started") \
X(End, MOMENT, JOB_OR_STEP, 0, job->end, "When it ended") \
X(Day, TEXT, KEY | IS_DAY, 0, cell_period(job, "%Y-%m-%d", scratch), "The day on which it ended") \
X(Week, TEXT, KEY | IS_WEEK, 0, cell_period(job, "%G-W%V", scratch), "The ISO week in which it ended") \
X(Month, TEXT, KEY | IS_MONTH, 0, cell_period(job, "%Y-%m", scratch), "The month in which it ended") \
X(Wait, SPAN, FOR_JOBS, NEED_ELIGIBLE, job_wait(job), \
  "Time in the queue: start minus eligible") \
X(Elapsed, SPAN, NOT_NODES, 0, job->elapsed, "Run time, less any time suspended") \
X(Timelimit, SPAN, JOB_OR_STEP, NEED_REQUEST, job->time_limit, "The time limit") \
X(TimeEff, PERCENT, NOT_NODES | JUDGE_TIME, NEED_REQUEST, usage->time_efficiency, \
  "Elapsed over Timelimit") \
X(Timeline, TEXT, FOR_STEPS, 0, cell_timeline(row, scratch), "When the step ran within its job") \
X(NNodes, COUNT, JOB_OR_STEP, NEED_REQUEST, job_nodes(job), "Nodes allocated, or asked for if it never started") \
X(NodeList, TEXT, JOB_OR_STEP | MAY_SHRINK, NEED_NODE_LIST, job->node_list, "The nodes") \
X(NTasks, COUNT, JOB_OR_STEP, NEED_MEMORY | NEED_LAYOUT, row->kind == ROW_STEP ? step_tasks(job, row->step) : usage->tasks, \
  "Tasks of the step, or of the job's widest step") \
X(NSteps, COUNT, FOR_JOBS, NEED_CPU, cell_step_count(job), "Steps, with batch and extern") \
X(ReqCPUS, COUNT, JOB_OR_STEP, NEED_REQUEST, job->requested_cpus, "CPUs asked for") \
X(AllocCPUS, COUNT, NOT_GROUPS, 0, job->allocated.cpus, "CPUs allocated") \
X(TotalCPU, CPU_TIME, NOT_NODES, NEED_CPU, usage->total_cpu, "User and system time of all steps") \
X(UserCPU, CPU_TIME, JOB_OR_STEP, NEED_CPU, usage->user_cpu, "User time") \
X(SystemCPU, CPU_TIME, JOB_OR_STEP, NEED_CPU, usage->system_cpu, "System time") \
X(CPUTime, SPAN, NOT_NODES, 0, usage->cpu_time, "AllocCPUS x Elapsed") \
X(CPUEff, PERCENT, ANY_ROW | JUDGE_USE, NEED_CPU, usage->cpu_efficiency, \
  "TotalCPU, rounded to the second, over CPUTime") \
X(CPUsBusy, DECIMAL, NOT_GROUPS, NEED_CPU, row->kind == ROW_NODE ? row->node->busy : usage->total_cpu / if_positive(job->elapsed), \
  "CPUs kept busy, on average") \
X(ReqMem, SIZE, JOB_OR_STEP, NEED_REQUEST, job->requested_memory, \
  "Memory asked for, per ReqMemPer; 0 for --mem=0 and --mem-per-gpu") \
X(ReqMemPer, TEXT, JOB_OR_STEP, NEED_REQUEST, cell_memory_per(job), \
  "node or cpu; job where sacct tells only the total") \
X(AllocMem, SIZE, ANY_ROW, NEED_REQUEST, usage->allocated_memory, "Memory allocated on all nodes") \
X(MaxRSS, SIZE, NOT_NODES, NEED_MEMORY, usage->max_rss, "Memory of the largest single task") \
X(MaxRSSNode, TEXT, JOB_OR_STEP, NEED_MEMORY | NEED_DETAIL, OF_MAX_RSS(max_rss_node, NULL), \
  "Where that task ran") \
X(MaxRSSTask, COUNT, JOB_OR_STEP, NEED_MEMORY | NEED_DETAIL, OF_MAX_RSS(max_rss_task, UNKNOWN), \
  "That task's rank") \
X(AveRSS, SIZE, JOB_OR_STEP, NEED_MEMORY | NEED_DETAIL, OF_MAX_RSS(mean_memory, UNKNOWN), \
  "The mean over the tasks of that task's step") \
X(MaxVMSize, SIZE, JOB_OR_STEP, NEED_DETAIL, usage->max_virtual_memory, \
  "Virtual memory of the largest single task") \
X(MemUsed, SIZE, ANY_ROW, NEED_MEMORY, usage->memory_used, "Memory of the largest step, over all its tasks") \
X(MemEff, PERCENT, ANY_ROW | JUDGE_MEMORY, NEED_MEMORY, usage->memory_efficiency, \
  "MemUsed over AllocMem") \
X(MemPeak, SIZE, NOT_NODES, NEEDS_FOR_PEAKS, usage->peaks.memory, \
  "The most that steps which ran together held") \
X(NodeMemPeak, SIZE, NOT_NODES, NEEDS_FOR_PEAKS, usage->peaks.node_memory, \
  "The same on the busiest node: what --mem must cover") \
X(NodeMemEff, PERCENT, NOT_NODES | JUDGE_MEMORY, NEEDS_FOR_PEAKS, usage->node_memory_efficiency, \
  "NodeMemPeak over that node's share of AllocMem") \
X(GPUs, COUNT, NOT_GROUPS, NEED_GPUS, usage->gpus, "GPUs allocated") \
X(GPUType, TEXT, KEY, NEED_GPUS, *job->gpu_kind.type ? job->gpu_kind.type : NULL, "Their type, where the site tracks it") \
X(GPUPeak, PERCENT, NOT_NODES, NEED_GPUS | NEEDS_FOR_PEAKS, usage->gpu_peak, \
  "The highest sample of use, per GPU") \
X(GPUEff, PERCENT, ANY_ROW | JUDGE_USE, NEED_GPUS | NEED_CPU, usage->gpu_efficiency, \
  "Mean GPU use, which only a jobstats summary has") \
X(GPUMem, SIZE, NOT_GROUPS, NEED_GPUS | NEEDS_FOR_PEAKS, usage->gpu_memory, "Peak GPU memory") \
X(DiskRead, SIZE, JOB_OR_STEP, NEED_DETAIL, usage->disk_read, "Bytes read, from cache and pipes too") \
X(DiskWrite, SIZE, JOB_OR_STEP, NEED_DETAIL, usage->disk_written, "Bytes written") \
X(Energy, COUNT, JOB_OR_STEP, NEED_DETAIL, usage->energy, "Joules, metered for whole nodes") \
X(CPUHours, DECIMAL, NOT_NODES, 0, usage->cpu_time / HOUR, "CPU hours allocated") \
X(IdleCPUHours, DECIMAL, NOT_NODES, CPU_SUMS, TOTAL(IDLE_CPU) / HOUR, "CPU hours allocated and not used") \
X(UnseenCPUHours, DECIMAL, JOB_OR_GROUP, CPU_SUMS | NEED_LAYOUT, TOTAL(UNSEEN_CPU) / HOUR, \
  "Those of the idle hours that lie on nodes where no step ran") \
X(IdleMemGBHours, DECIMAL, NOT_NODES, NEEDS_FOR_PEAKS | NEED_TOTALS, TOTAL(IDLE_MEMORY) / GIB / HOUR, \
  "(AllocMem - MemPeak) x Elapsed") \
X(GPUHours, DECIMAL, NOT_NODES, NEED_GPUS | NEED_TOTALS, TOTAL(GPU_TIME) / HOUR, "GPU hours allocated") \
X(BillingHours, DECIMAL, JOB_OR_GROUP, NEED_TOTALS, TOTAL(BILLING) / HOUR, "The billing TRES x Elapsed") \
X(WastedCPUHours, DECIMAL, JOB_OR_GROUP, NEEDS_FOR_WASTE, WASTED(CPU) / HOUR, \
  "CPU hours that a finding blames") \
X(WastedGPUHours, DECIMAL, JOB_OR_GROUP, NEEDS_FOR_WASTE, WASTED(GPU) / HOUR, \
  "GPU hours that a finding blames") \
X(WastedHours, DECIMAL, JOB_OR_GROUP, NEEDS_FOR_WASTE, totals_wasted(&row->totals) / HOUR, \
  "Both together, with a GPU hour counted as ten") \
X(WastedBilling, DECIMAL, JOB_OR_GROUP, NEEDS_FOR_WASTE, WASTED(BILLING) / HOUR, \
  "The part of BillingHours that a finding blames") \
X(WastedBy, TEXT, JOB_OR_GROUP, NEEDS_FOR_WASTE, cell_main_finding(row), "The finding that blames the most") \
X(UnmeasuredCPUHours, DECIMAL, JOB_OR_GROUP, NEEDS_FOR_WASTE, TOTAL(UNMEASURED_CPU) / HOUR, \
  "CPU hours that may or may not have been used") \
X(UnmeasuredGPUHours, DECIMAL, JOB_OR_GROUP, NEEDS_FOR_WASTE, TOTAL(UNMEASURED_GPU) / HOUR, \
  "The same for GPU hours") \
X(AdviseCPUs, COUNT, JOB_OR_GROUP, NEEDS_FOR_ADVICE, row->advice.next.cpus, \
  "CPUs to ask for next time, in all") \
X(AdviseMem, SIZE, JOB_OR_GROUP, NEEDS_FOR_ADVICE, row->advice.next.memory, \
  "Memory to ask for next time, per node") \
X(AdviseTime, SPAN, JOB_OR_GROUP, NEEDS_FOR_ADVICE, row->advice.next.time, \
  "The time limit to ask for next time") \
X(Jobs, COUNT, FOR_GROUPS, 0, TOTAL(JOBS), "Runs in the group") \
X(Unmeasured, COUNT, FOR_GROUPS, NEED_CPU, TOTAL(UNMEASURED), \
  "Those that started and have no CPU time on record") \
X(GPUJobs, COUNT, FOR_GROUPS, NEED_GPUS, TOTAL(GPU_JOBS), "Those that had GPUs, shards or MPS") \
X(Failed, COUNT, FOR_GROUPS, 0, TOTAL(FAILED), "Those whose state is FAILED") \
X(NodeFails, COUNT, FOR_GROUPS, NEED_OUTCOME, TOTAL(NODE_FAILS), "Those that were lost with a node") \
X(MedianElapsed, SPAN, FOR_GROUPS, NEED_MEDIANS, row->group.median_elapsed, \
  "The median run time of those that have ended") \
X(MedianWait, SPAN, FOR_GROUPS, NEED_MEDIANS | NEED_ELIGIBLE, row->group.median_wait, \
  "The median Wait of those that have started") \
X(Covered, PERCENT, FOR_GROUPS, 0, row->group.covered, "How much of the day, week or month lies in the window") \
X(Finding, TEXT, AS_KEY | EACH_FINDING, NEEDS_FOR_FINDINGS, row->part.finding, "Each of the Findings, or none") \
X(Node, TEXT, FOR_NODES | AS_KEY | EACH_NODE | OF_HARDWARE | WITHIN_CLUSTER, NEED_NODE_LIST, row->part.node, "The node") \
X(UsersHit, COUNT, FOR_GROUPS, NODE_HEALTH, row->group.node.users_hit, \
  "By node: users whose runs failed there or were lost with it") \
X(Slowdown, DECIMAL, FOR_GROUPS, NODE_HEALTH, row->group.node.slowdown, \
  "By node: run time over that of the same work elsewhere") \
X(Evidence, DECIMAL, FOR_GROUPS, NODE_HEALTH, row->group.node.evidence, \
  "By node: the odds that it is sick, as a power of ten") \
X(Suspect, TEXT, FOR_GROUPS, NODE_HEALTH, row->group.node.suspect, \
  "By node: fails, crashes, slow or no") \
X(Command, TEXT, FOR_NODES | MAY_SHRINK, 0, row->node->command, "The job's busiest process there") \
X(Note, TEXT, FOR_NODES | MAY_SHRINK, 0, row->node->note, "Whether the node is idle, or why it is unknown")
/* clang-format on */

static struct value of_text(const char *text)
{
	return (struct value){UNKNOWN, text};
}

static struct value of_number(amount number)
{
	return (struct value){number, NULL};
}

#define GETTER(name, type, flags, needs, expression, help)                                            \
	static struct value get_##name(const struct row *row, struct buffer *scratch)                 \
	{                                                                                             \
		const struct job *const job = row->assessment.job;                                    \
		const struct usage *const usage = &row->assessment.usage;                             \
		(void)job, (void)usage, (void)scratch;                                                \
		return _Generic((expression), const char *: of_text, default: of_number)(expression); \
	}
#define ENTRY(name, type, flags, needs, expression, help)                                          \
	{#name, TYPE_##type, flags, needs, help, get_##name},

COLUMNS(GETTER)

const struct column columns[] = {COLUMNS(ENTRY){0}};
