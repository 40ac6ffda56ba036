#!/bin/bash
# bench.sh [SECTION]...: times jeff beside sacct and beside a bare query, and prints the ratios.
# SHAPE=bursty and JOBS=N choose another database; each is grown once, and kept under build/bench.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"
enter_lab "$@"

# per_period WHAT PERIODS SECONDS BY_USER_SECONDS
per_period() {
	awk -v what="$1" -v periods="$2" -v jeff="$3" -v users="$4" \
		'BEGIN { printf "%-42s %7.2f s, %.2f times --by user for each period read\n", what, jeff, jeff / periods / users }'
	pass
}

one_job_jeff() { seconds 10 "$JEFF $*"; }
one_job_bare() { bare 10 'id_job=1000'; }

section_one() {
	local sacct view times id
	heading 'One job'
	sacct=$(seconds 100 "sacct -j 1000 -P -o $ALL_FIELDS")
	for view in --same-input --seff -P --steps; do
		read -ra times < <(median_in_turns one_job_jeff one_job_bare "$view" 1000)
		row "jeff $view 1000" "${times[@]}" "$sacct"
	done
	# The heaviest user's jobs from all through the year, each of which has past runs.
	for id in 1000 $(sql slurm_acct_db -e 'select max(id_job) from alpha_job_table where id_user = 10000 and id_array_job = 0 and state = 3
		group by quarter(from_unixtime(time_end))'); do
		read -ra times < <(median_in_turns one_job_jeff one_job_bare "$id")
		row "jeff $id, with past runs" "${times[@]}" "$sacct"
	done
	for view in --explain --advise; do
		read -ra times < <(median_in_turns one_job_jeff one_job_bare "$view" "$id")
		row "jeff $view $id, with past runs" "${times[@]}" "$sacct"
	done
	{ cat /etc/slurm/slurm.conf && echo AccountingStoreFlags=job_script; } >"$LAB/stores.conf"
	read -ra times < <(SLURM_CONF=$LAB/stores.conf median_in_turns one_job_jeff one_job_bare "$id")
	row 'the same, asking sacct for its script' "${times[@]}" "$sacct"
	row 'a job of 100,000 steps' "$(seconds 5 "$JEFF -P -o $SIX 1001")" "$(bare 5 id_job=1001)" "$(seconds 1 "sacct -j 1001 -P -o $SIX_FIELDS")"
	row 'one task of a 50,000-task array' "$(seconds 5 "$JEFF 1002_777")" "$(bare 5 'id_array_job=1002 AND id_array_task=777')" \
		"$(seconds 5 "sacct -j 1002_777 -P -o $ALL_FIELDS")"
}

listing_jeff() { seconds "$1" "$JEFF $2"; }
listing_bare() { bare "$1" "$3"; }

# beside_bare WHAT RUNS_IN_A_TURN OPTIONS CONDITION [SACCT_SECONDS]
beside_bare() {
	local times
	read -ra times < <(TURN_COUNT=${TURN_COUNT:-7} median_in_turns listing_jeff listing_bare "${@:2:3}")
	[ ${#times[@]} = 2 ] || die "$1 could not be timed"
	row "$1" "${times[@]}" "${5:-}"
}

section_month() {
	local sacct view
	heading 'A month of all users'
	beside_bare 'six columns, -P' 1 "-a $MONTH -P -o $SIX" "$IN_MONTH" "$(seconds 1 "sacct -a $MONTH -P -o $SIX_FIELDS")"
	sacct=$(seconds 1 "sacct -a $MONTH -P -o $ALL_FIELDS")
	for view in -P --csv --json --table '--by user' '--by rule' --summary --backtest --steps '--sort -MemUsed --limit 10'; do
		row "$view" "$(seconds 5 "$JEFF -a $MONTH $view")" '' "$sacct"
	done
}

# part WHAT QUERY
part() { row "$1" "$(seconds 5 "$FLOOR $DB_SOCKET $DB_USER $DB_PASSWORD slurm_acct_db '$2'")"; }

# What the server needs for a month's rows on one connection, with no jeff, and what sending less would save.
section_parts() {
	local keys unsent='LIMIT 1 OFFSET 99999999' steps=job_db_inx,id_step,state,user_sec,user_usec,sys_sec,sys_usec,task_cnt,tres_usage_in_tot
	local jobs=${SIX_COLUMNS%,a.user*} memory='0+SUBSTRING_INDEX(tres_usage_in_tot,",2=",-1)'
	keys=$(sql slurm_acct_db -e "select concat('job_db_inx BETWEEN ', min(job_db_inx), ' AND ', max(job_db_inx)) from alpha_job_table j
		where ${IN_MONTH//time_end/time_submit} and id_array_job = 0")
	printf "\nThe server's share of a month\n"
	part 'walking the index' "SELECT time_end,time_eligible,job_db_inx FROM alpha_job_table j FORCE INDEX(rollup2) WHERE $IN_MONTH"
	part 'reading the jobs' "SELECT $jobs FROM alpha_job_table j WHERE $keys $unsent"
	part 'and sending them' "SELECT $jobs FROM alpha_job_table j WHERE $keys"
	part 'reading the steps' "SELECT $steps,tres_usage_in_max FROM alpha_step_table WHERE $keys $unsent"
	part 'and sending them' "SELECT $steps,tres_usage_in_max FROM alpha_step_table WHERE $keys"
	part 'or a third fewer bytes' "SELECT $steps,IF(task_cnt=1,NULL,tres_usage_in_max) FROM alpha_step_table WHERE $keys"
	part 'or one row of sums for each job' "SELECT job_db_inx,SUM(user_sec+sys_sec),SUM(user_usec+sys_usec),MAX($memory)
		FROM alpha_step_table WHERE $keys GROUP BY job_db_inx"
	sql -e "alter user $DB_USER@localhost with max_user_connections 1"
	row 'jeff, allowed one connection' "$(seconds 5 "$JEFF -a $MONTH -P -o $SIX")"
	sql -e "alter user $DB_USER@localhost with max_user_connections 0"
	row 'jeff' "$(seconds 5 "$JEFF -a $MONTH -P -o $SIX")"
}

section_staff() {
	local users
	printf '\nA month for staff, beside --by user\n'
	users=$(seconds 7 "$JEFF -a $MONTH --by user")
	echo DigestAbove=0 | cat "$JEFF_CONF" - >"$LAB/letters.conf"
	mkdir "$scratch/letters"
	per_period '--by node' 1 "$(seconds 7 "$JEFF -a $MONTH --by node")" "$users"
	per_period '--by finding' 1 "$(seconds 7 "$JEFF -a $MONTH --by finding")" "$users"
	per_period '--digest' 2 "$(seconds 7 "$JEFF -a $MONTH --digest")" "$users"
	per_period 'letters for all users' 2 \
		"$(JEFF_CONF=$LAB/letters.conf seconds 7 "$JEFF -a $MONTH --digest --mail-dir $scratch/letters")" "$users"
	echo "$(find "$scratch/letters" -name '*.eml' | wc -l) letters were written"
}

section_array() {
	local sacct
	heading 'An array of 50,000 tasks'
	sacct=$(seconds 1 "sacct -j 1002 -P -o $SIX_FIELDS")
	beside_bare 'six columns, -P' 1 "1002 -P -o $SIX" id_array_job=1002 "$sacct"
	spy_on sacct
	PATH=$LAB/bin:$PATH "$JEFF" --source=sacct 1002 -P -o $SIX >/dev/null && rm "$LAB/bin/sacct"
	row 'through sacct, beside the call it makes' "$(seconds 3 "$JEFF --source=sacct 1002 -P -o $SIX")" '' \
		"$(seconds 3 "sacct $(tail -n 1 "$LAB/work/sacct.calls")")"
	beside_bare '--advise' 1 '--advise 1002' id_array_job=1002
	beside_bare '--advise for one task, which reads them all' 1 '--advise 1002_777' id_array_job=1002
	row 'the summary' "$(seconds 5 "$JEFF 1002")" '' "$(seconds 1 "sacct -j 1002 -P -o $ALL_FIELDS")"
}

section_shapes() {
	local ids last
	heading 'Other selections, six columns'
	TURN_COUNT=31 beside_bare 'a rare user, a year' 10 "-u rare $YEAR -P -o $SIX" "id_user=10499 AND $IN_YEAR" \
		"$(seconds 3 "sacct -u rare $YEAR -P -o $SIX_FIELDS")"
	TURN_COUNT=15 beside_bare 'the heaviest user, a month' 1 "-u heavy $MONTH -P -o $SIX" "id_user=10000 AND $IN_MONTH" \
		"$(seconds 1 "sacct -u heavy $MONTH -P -o $SIX_FIELDS")"
	beside_bare 'one account, a year' 1 "-A acct07 $YEAR -P -o $SIX" "a.acct=\"acct07\" AND $IN_YEAR" \
		"$(seconds 1 "sacct -a -A acct07 $YEAR -P -o $SIX_FIELDS")"
	beside_bare 'one state, a year' 1 "-a -s NF $YEAR -P -o $SIX" "j.state=7 AND $IN_YEAR" \
		"$(seconds 1 "sacct -a -s NF $YEAR -P -o $SIX_FIELDS")"
	ids=$(sql slurm_acct_db -e 'select id_job from alpha_job_table where id_job > 1002 and id_job % 17 = 0 and id_array_job = 0 and time_end > 0 limit 10000' | paste -sd,)
	beside_bare '10,000 listed ids' 1 "$ids -P -o $SIX" "id_job IN ($ids)" "$(seconds 1 "sacct -j $ids -P -o $SIX_FIELDS")"
	last=$(sql slurm_acct_db -e "select max(id_job) from alpha_job_table j where id_user = 10000 and id_array_job = 0 and $IN_YEAR")
	row "--history, beside the heaviest user's year" "$(seconds 5 "$JEFF --history $last")" '' "$(seconds 1 "sacct -u heavy $YEAR -P -o $SIX_FIELDS")"
}

# nearest COLUMN CONDITION COUNT: the user or account whose number of such jobs is nearest to that, and the number.
nearest() {
	sql slurm_acct_db -e "select $1, count(*) from alpha_job_table j join alpha_assoc_table a using (id_assoc) where $2
		group by $1 order by abs(count(*) - $3), 1 limit 1"
}

# What is asked most often is short, and there the cost of each further query shows.
section_short() {
	local size name uid count day='-S 2026-06-10 -E 2026-06-11' in_day='j.time_end>=1781049600 AND j.time_end<1781136000'
	heading 'Short listings, six columns'
	for size in 30 100 400 1000 3000; do
		read -r name uid count < <(nearest a.user,id_user "$IN_MONTH" $size)
		TURN_COUNT=15 beside_bare "a user's month of $count jobs" 10 "-u $name $MONTH -P -o $SIX" "id_user=$uid AND $IN_MONTH"
	done
	read -r name count < <(nearest a.acct "$in_day" 20)
	TURN_COUNT=15 beside_bare "an account's day of $count jobs" 10 "-A $name $day -P -o $SIX" "a.acct=\"$name\" AND $in_day"
	read -r name count < <(nearest a.acct "$IN_MONTH" 1000)
	TURN_COUNT=15 beside_bare "an account's month of $count jobs" 3 "-A $name $MONTH -P -o $SIX" "a.acct=\"$name\" AND $IN_MONTH"
	TURN_COUNT=15 beside_bare 'a day of all users' 3 "-a $day -P -o $SIX" "$in_day"
	TURN_COUNT=15 beside_bare 'its failed jobs' 10 "-a -s F $day -P -o $SIX" "j.state=5 AND $in_day"
	TURN_COUNT=15 beside_bare 'its jobs in one partition' 10 "-a -r gpu $day -P -o $SIX" "j.partition=\"gpu\" AND $in_day"
}

# through_sacct WHAT OPTIONS
through_sacct() { row "$1" "$(seconds 1 "$JEFF --source=sacct -a $MONTH -P $2")" '' "$every_step"; }

section_sacct() {
	local every_step
	heading 'A month through sacct, beside all its steps'
	every_step=$(seconds 1 "sacct -a $MONTH -P -o $SIX_FIELDS")
	through_sacct 'six columns' "-o $SIX"
	through_sacct 'columns that need no steps' '-o JobID,User,State,Elapsed'
	through_sacct 'a rare state' "-o $SIX -s NF"
	through_sacct 'the largest partition' "-o $SIX -r shared"
}

section_year() {
	heading 'The year'
	TURN_COUNT=3 beside_bare 'six columns, -P' 1 "-a $YEAR -P -o $SIX" "$IN_YEAR"
}

# own_peak COMMAND...: in MB, of the larger of jeff and its setgid reader. time(1) would count sacct, and not the reader.
own_peak() {
	"$@" >/dev/null 2>"$scratch/err" &
	while kill -0 $! 2>/dev/null; do cat /proc/[0-9]*/status 2>/dev/null; sleep 0.01; done >"$scratch/statuses"
	wait $! || die "$*: $(<"$scratch/err")"
	awk '$1 == "Name:" { name = $2 } $1 == "VmHWM:" && name == "jeff" && $2 > most { most = $2 }
		END { printf "%.0f\n", most / 1024 }' "$scratch/statuses"
}

# shellcheck disable=SC2086 # a window or a view is several words
section_memory() {
	local view views=(-P '' --steps --json --explain --seff --advise '--by user')
	printf '\nPeak memory, with -P\n'
	peak 'a month' -a $MONTH -P
	peak 'the year' -a $YEAR -P
	peak 'the array of 50,000 tasks' 1002 -P
	printf '\n%-32s %9s %9s %9s %9s\n' 'The job of 100,000 steps' database setgid sacct saved
	install_setgid
	sacct -j 1001 -P -o "$ALL_FIELDS,JobName,User,SubmitLine" >"$scratch/steps"
	for view in "${views[@]}"; do
		printf '%-32s %6d MB %6d MB %6d MB %6d MB\n' "${view:-the report}" "$(own_peak "$JEFF" 1001 $view)" \
			"$(JEFF_CONF='' own_peak setpriv --reuid heavy --regid heavy --clear-groups /usr/local/bin/jeff 1001 $view)" \
			"$(own_peak "$JEFF" --source=sacct 1001 $view)" "$(own_peak "$JEFF" --from-sacct "$scratch/steps" 1001 $view)"
	done
	rm /etc/slurm/jeff.conf /etc/slurm/jeff-db.conf
	printf '\nAn array of a million tasks, named in saved output\n'
	awk 'BEGIN {
		print "JobID|JobName|State|AllocCPUS|NNodes|NodeList|ReqMem|Timelimit|Elapsed|TotalCPU|MaxRSS"
		for (i = 0; i < 1000000; i++) {
			run = sprintf("%s|2|1|n%d", i % 50 ? "COMPLETED" : "FAILED", i % 900)
			printf "7_%d|sweep|%s|1G|01:00:00|00:%d:00|05:00.000|\n", i, run, 10 + i % 37
			printf "7_%d.batch|batch|%s|||00:%d:00|05:00.000|%dK\n", i, run, 10 + i % 37, 90000 + i * 7919 % 9000
		}
	}' >"$scratch/tasks"
	for view in -P --json --table '--sort -MemUsed -P' --advise --history '' --html '--by node'; do
		peak "${view:-the summary}" --from-sacct "$scratch/tasks" 7 $view
	done
}

section_saved() {
	local fields file=$scratch/saved
	printf '\nSaved sacct output\n'
	for fields in "$ALL_FIELDS" JobID,JobName,State,AllocCPUS,NNodes,NTasks,ReqMem,Elapsed,TotalCPU,MaxRSS; do
		sacct -a -S 2026-06-01 -E 2026-07-01 -P -o "$fields" >"$file"
		awk -v bytes="$(stat -c %s "$file")" -v time="$(seconds 5 "$JEFF --from-sacct $file -P -o $SIX")" \
			-v peak="$(peak_megabytes "$JEFF" --from-sacct "$file" -P -o $SIX)" -F'|' \
			'{ printf "%d columns: %.0f MB at %.0f MB/s, in %s\n", NF, bytes / 1e6, bytes / 1e6 / time, peak; exit }' "$file"
		pass
	done
}

as_heavy() { seconds "$2" "setpriv --reuid heavy --regid heavy --clear-groups $1 ${*:3}"; }
plain_install() { JEFF_CONF=$LAB/private.conf as_heavy "$JEFF" "$@"; }
setgid_install() { JEFF_CONF='' as_heavy /usr/local/bin/jeff "$@"; }

install_setgid() {
	{ groupadd -f jeff && install -m 2755 -g jeff "$JEFF" /usr/local/bin/jeff; } || die "could not install jeff setgid"
	write_config "$LAB/private.conf" slurm_acct_db ClusterName=alpha PrivateData=jobs
	install -m 640 -g jeff "$LAB/private.conf" /etc/slurm/jeff-db.conf
	echo ClusterName=alpha >/etc/slurm/jeff.conf
}

section_setgid() {
	local times
	install_setgid
	printf '\nThe setgid install beside the plain one, under PrivateData\n'
	read -ra times < <(median_in_turns setgid_install plain_install 10 1000)
	awk -v a="${times[0]}" -v b="${times[1]}" 'BEGIN { printf "One job: %.2f ms and %.2f ms, %+.2f ms\n", a * 1000, b * 1000, (a - b) * 1000 }'
	sql slurm_acct_db -e "update user_table set admin_level = 2 where name = 'heavy'"
	read -ra times < <(median_in_turns setgid_install plain_install 1 "-a $MONTH -P")
	sql slurm_acct_db -e "update user_table set admin_level = 1 where name = 'heavy'"
	awk -v a="${times[0]}" -v b="${times[1]}" 'BEGIN { printf "A month, as an operator: %.2f s and %.2f s, %+.0f%%\n", a, b, (a / b - 1) * 100 }'
	pass
}

set_up
echo "$JOBS jobs ($SHAPE), $(nproc) cores, $(sql -e 'select version()'), $(sacct -V). Times are medians."
[ $# -gt 0 ] || set -- one month parts staff array shapes short sacct year memory saved setgid
for section; do "section_$section"; done
