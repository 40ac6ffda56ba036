# awk -v shape=SHAPE -v jobs=N -f odd_jobs.awk: sacct's output for two months of jobs that are extreme in one way.
function stamp(seconds) { return 1777593600 + seconds }

function clock(seconds) { return sprintf("%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60) }

function repeated(text, times,    all) {
	while (times-- > 0) all = all text
	return all
}

function choose(i) {
	id = raw = 1000 + i
	user = "ada"; account = "physics"; partition = "cpu"; name = "align"; comment = ""; directory = "/home/ada"
	line = "sbatch --mem=8G --time=2:00:00 align.sh"; nodes = 1; list = sprintf("n%03d", i % 200)
	state = i % 23 ? i % 37 ? "COMPLETED" : "OUT_OF_MEMORY" : "FAILED"
	if (shape == "names") name = "sample" i
	if (shape == "users") { user = "user" i; account = "account" i }
	if (shape == "partitions") partition = "part" i
	if (shape == "directories") directory = "/scratch/run" i
	if (shape == "rules") { name = "1c9d8e7a-5b3f-4a21-9c6d-0f2e4b6a8c1d"; comment = "rule_step" int(i / 2) "_wildcards_" i }
	if (shape == "processes") { name = "nf-STEP" int(i / 2) "_(" i ")"; directory = "/home/ada/work/" i % 256 "/" i }
	if (shape == "nodes") list = "n" i
	if (shape == "wide" && i % 10 == 0) { nodes = 500; list = sprintf("n[%04d-%04d,%04d]", i % 3000, i % 3000 + 498, i % 3000 + 600) }
	# The earlier an array, the later it ends.
	if (shape == "arrays") { raw = 1000 + 2 * (jobs / 2 - 1 - int(i / 2)) + i % 2; id = raw - i % 2 "_" i % 2 }
	if (shape == "array") id = "1000_" i
	if (shape == "components") id = raw - i % 2 "+" i % 2
	# As scrontab does.
	if (shape == "requeues") { id = raw = 1009; state = i + 1 < jobs ? "REQUEUED" : state }
	if (shape == "long") { name = "wrap"; line = "sbatch --mem=8G --wrap python fit.py" long_words " " i }
}

BEGIN {
	OFS = "|"
	long_words = repeated(" --input /data/reads/sample.fastq", 60)
	print "JobID|JobIDRaw|User|Account|Partition|JobName|Comment|WorkDir|SubmitLine|State|ExitCode|Submit|Start|End|Elapsed",
		"Timelimit|NNodes|NodeList|NTasks|AllocCPUS|ReqMem|TotalCPU|MaxRSS"
	for (i = 0; i < jobs; i++) {
		choose(i)
		start = int(i * 5184000 / jobs); elapsed = 600 + i * 7919 % 3000
		ending = state OFS (state == "FAILED" ? "1:0" : "0:0") OFS stamp(start) OFS stamp(start) OFS stamp(start + elapsed) OFS clock(elapsed)
		print id, raw, user, account, partition, name, comment, directory, line, ending, "02:00:00", nodes, list, "", 4 * nodes, "8Gn", clock(elapsed), ""
		print id ".batch", raw ".batch", "", account, "", "batch", "", "", "", ending, "", 1, (nodes > 1 ? sprintf("n%04d", i % 3000) : list), 1, 4, "",
			clock(elapsed), 500 + i * 104729 % 1000 "M"
	}
}
