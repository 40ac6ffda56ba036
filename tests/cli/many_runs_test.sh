#!/bin/bash
# One id with thousands of rows. scrontab stores each run as REQUEUED, and the next one as PENDING.
# shellcheck source=tests/lib/recorded.sh
. "$(dirname "$0")/../lib/recorded.sh"
# The server's counters must be this script's alone.
at_exit remove_mariadb "$scratch/db"
start_mariadb "$scratch/db" --innodb-buffer-pool-size=128M || exit

RUNS=12000 CRON=900001 SHRUNK=900002
# 2025-01-01, which is before the recorded jobs. A run is submitted every 300 s, and takes 60.
BEGIN=1735689600
moment_of() { date -d "@$((BEGIN + $1 * 300))" +%FT%T; }

# add_rows ID COUNT ASSIGNMENTS: copies of a recorded job and its batch step, in which n counts from 0.
add_rows() {
	change "create temporary table numbers (n int); insert into numbers values $(seq -s, -f '(%g)' 0 $(($2 - 1)));
		create temporary table jobs (primary key (n)) as select * from alpha_job_table, numbers where id_job = $(id_of serial-good);
		create temporary table steps as select * from alpha_step_table, numbers
			where $(steps_of "$(id_of serial-good)") and id_step = -5;
		update jobs set id_job = $1, job_db_inx = $1 * 100000 + n, $3, time_eligible = time_submit;
		update steps s join jobs j using (n) set s.job_db_inx = j.job_db_inx, s.time_start = j.time_start, s.time_end = j.time_end,
			user_sec = 1 + n % 50, user_usec = 0, sys_sec = 0, sys_usec = 0, tres_usage_in_tot = '2=1048576', tres_usage_in_max = '2=1048576';
		alter table jobs drop primary key, drop n; alter table steps drop n;
		insert into alpha_job_table select * from jobs; insert into alpha_step_table select * from steps where time_start > 0"
}

# runs FIRST LAST: their CPU seconds.
runs() { seq "$1" "$2" | awk '{ print 1 + $1 % 50 ".000" }'; }

for release in 22.05 26.05; do
	use_copy $release
	restarts=
	[ $release = 22.05 ] || restarts=', restart_cnt = n'
	add_rows $CRON $((RUNS + 1)) "time_submit = $BEGIN + n * 300, state = if(n = $RUNS, 0, if(n % 5000 = 77, 7, 1024)),
		time_start = if(state, time_submit + 200, 0), time_end = if(state, time_start + 60, 0), timelimit = 10 $restarts"
	add_rows $SHRUNK 2500 "time_submit = $BEGIN + n * 10, time_start = time_submit, time_end = time_start + 10, state = if(n = 2499, 3, 8192)"
	# Somebody else had the id before it wrapped.
	change "create temporary table other as select * from alpha_job_table where job_db_inx = $CRON * 100000;
		update other set job_db_inx = 77777, id_user = 5999, id_assoc = 999, state = 3, time_submit = 1600000000,
			time_eligible = time_submit, time_start = time_submit, time_end = time_start + 60;
		insert into alpha_job_table select * from other; analyze table alpha_job_table" >/dev/null
	ALL=(-a -S 2025-01-01) DAY=(-a -S "$(moment_of 9000)" -E "$(moment_of 9288)")

	assert_equal "$release: the job is its last run" "$(cells JobID,State $CRON)" "$CRON|PENDING"
	assert_contains "$release: whose number is known" "$(if_it_works "$JEFF" --explain $CRON 2>&1 | tr -d , | tr '\n' ' ')" "run $((RUNS + 1)) of the job"
	assert_equal "$release: a listing shows it once" "$(cells JobID,State "${ALL[@]}" | grep "^$CRON")" "$CRON|PENDING"
	assert_equal "$release: every run by id, in order" "$(cells TotalCPU -D -s REQUEUED,NODE_FAIL $CRON | cksum)" "$(runs 0 $((RUNS - 1)) | cksum)"
	assert_equal "$release: every run in a listing" "$(cells JobID,TotalCPU -D "${ALL[@]}" | sed -n "s/^$CRON|\(.\)/\1/p" | sort | cksum)" \
		"$(runs 0 $((RUNS - 1)) | sort | cksum)"
	assert_equal "$release: the runs of one day" "$(cells TotalCPU -D "${DAY[@]}" | sort)" "$(runs 9000 9287 | sort)"
	HOUR=(-a -S "$(moment_of 9000)" -E "$(moment_of 9012)")
	assert_equal "$release: the runs of one hour" "$(cells TotalCPU -D "${HOUR[@]}")" "$(runs 9000 9011)"
	assert_equal "$release: runs that lie far apart" "$(cells JobID,TotalCPU -D -s NODE_FAIL "${ALL[@]}" | grep -c "^$CRON|28.000")" 3
	assert_equal "$release: which were all continued" "$(cells JobID -s NODE_FAIL "${ALL[@]}")" "$(id_of node-failed)"
	assert_equal "$release: the older job of that id" "$(cells JobID,State -a -S 2020-01-01 -E 2021-01-01)" "$CRON|COMPLETED"
	assert_equal "$release: a job of many segments is whole" "$(cells JobID,Elapsed,NSteps $SHRUNK)" "$SHRUNK|25000|2500"
	assert_equal "$release: also in a listing" "$(cells JobID,Elapsed,NSteps "${ALL[@]}" | grep "^$SHRUNK")" "$SHRUNK|25000|2500"

	# In 26.05 the recorded keys are above 2^63 and these are below, as at a site that was upgraded to SLUIDs.
	assert_at_most "$release: a day costs two counts of the index, beyond its own rows" "$(server_reads % -D "${DAY[@]}")" $((2 * RUNS + 288 * 20))
	assert_at_most "$release: and an hour no more" "$(server_reads % -D "${HOUR[@]}")" $((2 * RUNS + 288 * 20))
	assert_at_most "$release: all of it costs a few readings of each row" "$(server_reads % -D "${ALL[@]}")" $(((RUNS + 2500) * 14))

	# Around the number at which an id's rows are no longer read together. Each job has a day of its own.
	for count in 2 64 65 66 67; do
		id=$((910000 + count)) day=$((BEGIN - count * 86400))
		add_rows $id $count "time_submit = $day + n * 300, state = if(n = $count - 1, 3, 1024), time_start = time_submit,
			time_end = time_start + 60 $restarts"
		LAST=(-a -S "$(moment_of $((-count * 288 + count - 1)))" -E "$(moment_of $((-count * 288 + count)))")
		FIRST=(-a -S "$(moment_of $((-count * 288)))" -E "$(moment_of $((-count * 288 + 1)))")
		assert_equal "$release: the last of $count runs, once" "$(cells JobID,TotalCPU "${LAST[@]}")" "$id|$(runs $((count - 1)) $((count - 1)))"
		assert_equal "$release: the first of $count runs, once" "$(cells JobID,TotalCPU -D "${FIRST[@]}")" "$id|$(runs 0 0)"
	done
done
