#!/bin/bash
# Filters that sacct lacks: jeff first lists the window without steps, and then asks only for the jobs that it wants.
# shellcheck source=tests/lib/slurm.sh
. "$(dirname "$0")/../lib/slurm.sh"
enter_lab "$@"

without_controller
start_database ''
load_recording 22.05 slurm_acct_db && cc -O1 -o "$scratch/grow" "$ROOT/tests/bench/grow.c" -lm || exit
{ printf 'truncate alpha_%s_table;' assoc job step suspend && "$scratch/grow" 6000 even; } | sql --binary-mode slurm_acct_db >/dev/null || exit
# One row stands for a range of tasks, which cannot be asked for by name.
sql slurm_acct_db -e "delete from alpha_step_table where id_step > 20;
	update alpha_job_table set \`partition\` = if(id_job % 40 = 0, 'few', if(id_job % 5 = 1, 'some', 'most'));
	update alpha_job_table set id_array_job = id_job, id_array_task = 4294967294, array_task_str = '0xF0', state = 4, time_start = 0, nodelist = 'None assigned'
		where id_job in (3000, 3002); delete s from alpha_step_table s join alpha_job_table j using (job_db_inx) where j.time_start = 0" || exit
start_accounting
write_config "$scratch/db.conf" slurm_acct_db ClusterName=alpha
spy_on sacct
COLUMNS_ASKED=JobID,State,Partition,Elapsed,NSteps,MaxRSS

# agree WHAT CALLS OPTION...: sacct gives what the database does, by calls of these kinds.
agree() {
	local options=(-anP -S 2026-01-01 -E 2026-12-01 -o "$COLUMNS_ASKED" "${@:3}")
	"$JEFF" --config "$scratch/db.conf" "${options[@]}" | sort >"$scratch/expected"
	: >"$LAB/work/sacct.calls"
	run env PATH="$LAB/bin:$PATH" "$JEFF" --source=sacct "${options[@]}"
	assert_status "$1" 0
	given "$out" assert_equal "$1" "$(sort <<<"$out" | diff "$scratch/expected" - | head)" ''
	# This sacct refuses the newest fields, so the first call is repeated without them.
	assert_equal "$1: calls" "$(grep -v Restarts "$LAB/work/sacct.calls" |
		awk '{ print /--jobs=/ ? "ids" : /--allocations/ ? "survey" : "window" }' | paste -sd' ')" "$2"
}

agree 'a few jobs' 'survey ids' -r few
assert_equal 'with their range, once' "$(grep -c '^3000_\[4-7\]|' <<<"$out")" 1
agree 'more than one call takes' 'survey ids ids' -r some,few
agree 'most jobs' 'survey window ids' -r most
assert_equal 'with their range, once' "$(grep -c '^3002_\[4-7\]|' <<<"$out")" 1
agree 'every run of a rare state' 'survey ids' -D -s NF,OOM
agree 'a glob' 'survey ids' --name 'gatk*'
agree 'no filter' 'window ids'
COLUMNS_ASKED=JobID,State,Partition,Elapsed,NodeList agree 'columns that need no steps' 'survey ids' -r most

# A scrontab entry that ran every hour of the year. Its id's first runs are too old to matter in December.
sql slurm_acct_db -e "create temporary table hours (n int); insert into hours values $(seq -s, -f '(%g)' 0 8000);
	create temporary table runs as select * from alpha_job_table, hours where id_job = 1000;
	update runs set id_job = 900001, job_db_inx = 900000 + n, state = if(n = 8000, 3, 1024), time_submit = 1767225600 + n * 3600,
		time_eligible = time_submit, time_start = time_submit + 3000, time_end = time_submit + 3600 - n % 50;
	alter table runs drop n; insert into alpha_job_table select * from runs" || exit
agree 'a day of a scrontab entry' 'window ids ids' -D -S 2026-11-20T00:55 -E 2026-11-21T00:55
assert_equal 'has its 24 runs' "$(grep -c '^900001|' <<<"$out")" 24
assert_contains 'and looks a week further back, not a year' "$(grep -e --jobs=900001 "$LAB/work/sacct.calls")" \
	"--starttime=uts$(date -ud 2026-11-13 +%s) "
agree 'which were all continued' 'window ids ids' -S 2026-11-20T00:55 -E 2026-11-21T00:55
# This sacct has no Restarts, so the number of a run comes from counting all the rows before it.
run "$JEFF" --source=sacct -a --explain -r few -S 2026-11-30T04:55 -E 2026-11-30T10:00
given "$out" assert_contains 'its last run keeps its number' "$(tr -d , <<<"$out" | tr -s ' \n' ' ')" 'run 8001 of the job'

# reuse_id ID ASSIGNMENTS: a job of November's last day gets the id of an earlier one.
reuse_id() {
	sql slurm_acct_db -e "create temporary table again as select * from alpha_job_table where id_job = 1000;
		update again set id_job = $1, job_db_inx = 800000 + $1, \`partition\` = 'most', state = 3, id_user = 5999,
			time_submit = 1795996800, $2;
		update again set time_eligible = time_submit, time_start = if(state = 3, time_submit, 0), time_end = time_submit + 60;
		insert into alpha_job_table select * from again" || exit
}
sql slurm_acct_db -e "delete from alpha_job_table where id_job = 900001" || exit
mapfile -t early < <(sql slurm_acct_db -e "select id_job from alpha_job_table where \`partition\` = 'few' and id_array_job = 0
	and het_job_id = 0 and state = 3 and time_submit > 1767225600 order by id_job limit 3")
reuse_id "${early[0]}" 'het_job_id = 990000, het_job_offset = 1'
reuse_id "${early[1]}" "id_array_job = id_job, id_array_task = 4294967294, array_task_str = '0xF0', state = 4, nodelist = 'None assigned'"
agree 'jobs whose ids went to a component and to a range' 'survey ids' -r few
assert_equal 'are listed' "$(cut -d'|' -f1 <<<"$out" | grep -cxE "${early[0]}|${early[1]}")" 2
agree 'and so are those' 'survey window ids' -r most

# With so much text, jeff has let go of an id's first job when its second comes.
reuse_id "${early[2]}" "\`partition\` = 'few'"
sql slurm_acct_db -e "update alpha_job_table set work_dir = repeat('/work', 400)" || exit
COLUMNS_ASKED+=,WorkDir agree 'two jobs of one id, far apart' 'survey ids ids' -D -r some,few
assert_equal 'come once each' "$(grep -c "^${early[2]}|" <<<"$out")" 2
