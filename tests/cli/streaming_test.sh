#!/bin/bash
# Listings of many pages: whole, in order, in flat memory, and light on the server.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"
# shellcheck source=tests/lib/mariadb.sh
. "$ROOT/tests/lib/mariadb.sh"
at_exit remove_mariadb "$scratch/db"
start_mariadb "$scratch/db" --innodb-buffer-pool-size=256M || exit
export JEFF_CONF=$scratch/jeff.conf
cc -O1 -o "$scratch/grow" "$ROOT/tests/bench/grow.c" -lm || exit
YEAR=(-S 2026-01-01 -E 2027-01-01)
IN_YEAR='time_end between 1767225600 and 1798761599'
LAST_RUN='not exists (select 1 from alpha_job_table n where n.id_job = j.id_job and n.time_submit > j.time_submit)'

stored() { sql many -e "select id_job from alpha_job_table j where $1" | sort -n | cksum; }
count_stored() { sql many -e "select count(*) from alpha_job_table where $1"; }
listed() { { "$JEFF" -nP -o JobIDRaw "$@" || echo failed; } | sort -n | cksum; }
tasks_listed() { "$JEFF" -nP -o JobID 1002 | cut -d_ -f2 | cksum; }
tasks_stored() { sql many -e 'select distinct id_array_task from alpha_job_table where id_array_job = 1002 order by 1' | cksum; }
connections() { sql -e "select count(*) from information_schema.processlist where user = '$DB_USER'"; }

# Each plan, as the server explains the queries that jeff really sent.
check_plans() {
	local row
	sql -e "set global log_output = 'TABLE'; truncate mysql.general_log; set global general_log = 1"
	row=$("$JEFF" -P "$@" | sed -n 2p)
	sql -e 'set global general_log = 0'
	sql -r -e "select argument from mysql.general_log where command_type = 'Query' and user_host like '%$DB_USER%'" >"$scratch/queries"
	given "$row" assert_equal "$shape, $1 $2: only SELECT" "$(grep -cvE '^(SELECT|SET NAMES) ' "$scratch/queries")" 0
	given "$row" assert_at_most "$shape, $1 $2: never a query for each job" "$(wc -l <"$scratch/queries")" 400
	grep -E '_(job|step)_table' "$scratch/queries" | sed 's/.*/EXPLAIN &;/' | sql many >"$scratch/plans"
	given "${row:+$(<"$scratch/plans")}" assert_equal "$shape, $1 $2: no scan, sort or temporary table" \
		"$(grep -E 'filesort|temporary|\s(j|s|alpha_job_table)\s+(NULL\s+)?(ALL|index)\s' "$scratch/plans")" ''
}

for shape in even:22.05 bursty:26.05; do
	load_recording "${shape#*:}" many
	{ printf 'truncate alpha_%s_table;' assoc job step suspend && "$scratch/grow" 40000 "${shape%:*}" &&
		echo 'analyze table alpha_job_table, alpha_step_table;'; } | sql --binary-mode many >/dev/null || exit
	write_config "$JEFF_CONF" many ClusterName=alpha

	assert_equal "$shape: the year" "$(listed -a "${YEAR[@]}")" "$(stored "$IN_YEAR and $LAST_RUN")"
	assert_equal "$shape: with unfinished jobs" "$(listed -a -S 2026-01-01)" "$(stored "$LAST_RUN")"
	assert_equal "$shape: every run" "$(listed -aD "${YEAR[@]}")" "$(stored "$IN_YEAR and state != 8192")"
	assert_equal "$shape: a user whom passwd lacks" "$(listed -u heavy,rare "${YEAR[@]}")" "$(stored "id_user in (10000, 10499) and $IN_YEAR and $LAST_RUN")"
	for account in acct00 acct07; do
		assert_equal "$shape: $account" "$(listed -A $account "${YEAR[@]}")" "$(stored "account = '$account' and $IN_YEAR and $LAST_RUN")"
	done
	# The year's first job never ended, as happens to runaways. It must not make a month's search any wider.
	first=$(sql many -e 'select concat(job_db_inx, " ", time_end) from alpha_job_table where time_end > 0 order by job_db_inx limit 1')
	sql many -e "update alpha_job_table set time_end = 0 where job_db_inx = ${first% *}"
	for account in acct00 acct02 acct07,acct33; do
		for days in 1 7 30 120; do
			until=$((1780272000 + days * 86400))
			assert_equal "$shape: $account for $days days" "$(listed -A $account -S 2026-06-01 -E "$(date -ud @$until +%F)")" \
				"$(stored "find_in_set(account, '$account') and time_end between 1780272000 and $until - 1 and $LAST_RUN")"
		done
	done
	assert_equal "$shape: an account's unfinished jobs" "$(listed -A acct00 -S 2026-12-01)" \
		"$(stored "account = 'acct00' and (time_end = 0 or time_end >= 1796083200) and job_db_inx != ${first% *} and $LAST_RUN")"
	assert_at_most "$shape: an account's week reads no rows of other accounts" \
		"$(server_reads key -A acct02 -S 2026-06-01 -E 2026-06-08)" $(($(count_stored 'time_end between 1780272000 and 1780876799') / 2))
	sql many -e "update alpha_job_table set time_end = ${first#* } where job_db_inx = ${first% *}"
	assert_equal "$shape: a state"  "$(listed -a -s TO "${YEAR[@]}")" "$(stored "state = 6 and $IN_YEAR and $LAST_RUN")"
	assert_equal "$shape: a rare state" "$(listed -a -s NF "${YEAR[@]}")" "$(stored "state = 7 and $IN_YEAR and $LAST_RUN")"
	assert_equal "$shape: a rare state in a part of the year" "$(listed -a -s NF -S 2026-07-01 -E 2027-01-01)" \
		"$(stored "state = 7 and time_end between 1782864000 and 1798761599 and $LAST_RUN")"
	assert_equal "$shape: a state that only unfinished jobs have" "$(listed -a -s R -S 2026-01-01)" "$(stored "state = 1 and $LAST_RUN")"
	assert_equal "$shape: every run in a rare state, with its figures" "$("$JEFF" -aDnP -s NF "${YEAR[@]}" | sort)" \
		"$("$JEFF" -aDnP "${YEAR[@]}" | grep -F '|NODE_FAIL|' | sort)"
	assert_equal "$shape: a user's rare state" "$(listed -u heavy -s NF "${YEAR[@]}")" "$(stored "state = 7 and id_user = 10000 and $IN_YEAR and $LAST_RUN")"
	assert_equal "$shape: adjacent windows count a job once" \
		"$(for half in 2026-01-01/2026-06-17T12:00 2026-06-17T12:00/2027-01-01; do
			"$JEFF" -anP -o JobIDRaw -S "${half%/*}" -E "${half#*/}"
		done | sort -n | cksum)" "$(stored "$IN_YEAR and $LAST_RUN")"
	assert_equal "$shape: every step" "$("$JEFF" -aDnP "${YEAR[@]}" -o NSteps | awk '{ sum += $1 } END { print sum }')" \
		"$(sql many -e "select count(*) from alpha_job_table j join alpha_step_table s using (job_db_inx) where j.$IN_YEAR")"
	assert_equal "$shape: a large array, by number" "$(tasks_listed)" "$(tasks_stored)"
	sql many -e "select distinct id_job from alpha_job_table where id_array_job = 0 and $IN_YEAR order by crc32(id_job) limit 3000" >"$scratch/ids"
	assert_equal "$shape: many ids, in the order given" "$("$JEFF" -nP -o JobID - <"$scratch/ids" | cksum)" "$(cksum <"$scratch/ids")"
	assert_equal "$shape: the same figures by id and by window" "$("$JEFF" -nP - <"$scratch/ids" | sort)" \
		"$("$JEFF" -anP "${YEAR[@]}" | awk -F'|' 'NR == FNR { wanted[$1]; next } $1 in wanted' "$scratch/ids" - | sort)"
	assert_equal "$shape: a long table is whole" "$("$JEFF" -an "${YEAR[@]}" -o JobIDRaw | sort -n | cksum)" "$(stored "$IN_YEAR and $LAST_RUN")"

	check_plans -a "${YEAR[@]}"
	check_plans -u heavy "${YEAR[@]}"
	check_plans -A acct07 "${YEAR[@]}"
	check_plans -s NF -a "${YEAR[@]}"
	check_plans 1002 1000
	check_plans - --table <"$scratch/ids"
done

logins() { sql -e "show global status like 'Connections'" | cut -f2; }
# logins_of ARGUMENT...: how often jeff logs in or tries to.
logins_of() {
	local before
	before=$(logins)
	"$JEFF" -nP "$@" >"$scratch/listing" && echo $(($(logins) - before - 1))
}
assert_equal 'one job takes one connection' "$(logins_of 1000)" 1
# Its output goes to a file, and only a stall of a second would make it connect anew.
assert_matches 'a long listing takes two' "$(logins_of -A acct07,acct08,acct09 "${YEAR[@]}")" '^[246]$'
cp "$scratch/listing" "$scratch/with-two"
sql -e "alter user $DB_USER@localhost with max_user_connections 1"
assert_matches 'a refused second is not asked for again' "$(logins_of -A acct07,acct08,acct09 "${YEAR[@]}")" '^[2-6]$'
given "$(head -n 1 "$scratch/listing")" assert_equal 'and one connection gives the same' "$(cksum <"$scratch/listing")" "$(cksum <"$scratch/with-two")"
sql -e "alter user $DB_USER@localhost with max_user_connections 0"

sql many -e 'update alpha_job_table set id_array_task = id_array_task * 7919 % 100003 where id_array_job = 1002'
assert_equal 'tasks that were stored in no order' "$(tasks_listed)" "$(tasks_stored)"

# Job 1001 ends last, so that the pages before its own have shown the state to be rare.
sql many -e "update alpha_job_table set state = 9 where id_job % 50 = 0 and state = 3;
	update alpha_job_table set state = 9, time_end = 1798761000 where id_job = 1001"
assert_equal 'a rare state in which one job has more steps than a page holds' "$(listed -a -s BF "${YEAR[@]}" --where 'NSteps>=0')" \
	"$(stored "state = 9 and $IN_YEAR and $LAST_RUN")"

sql many -e "update alpha_job_table set time_end = 1780000000, time_eligible = 1770000000 where state = 3 and id_job % 4 = 0"
assert_equal 'thousands of jobs that end in one second' "$(listed -a "${YEAR[@]}")" "$(stored "$IN_YEAR and $LAST_RUN")"

"$JEFF" -aP "${YEAR[@]}" 2>"$scratch/err" | head -1 >"$scratch/out"
assert_equal 'a closed pipe ends jeff quietly' "${PIPESTATUS[0]}:$(<"$scratch/err")" 141:

mkfifo "$scratch/pager"
"$JEFF" -anP "${YEAR[@]}" -o JobIDRaw,JobName,WorkDir >"$scratch/pager" &
exec 3<"$scratch/pager"
read -r first <&3
deadline=$((SECONDS + 30))
while [ "$(connections)" != 0 ] && ((SECONDS < deadline)); do sleep 0.1; done
assert_equal 'a reader that waits holds nothing on the server' "$(connections):$(kill -0 $! && echo running)" 0:running
assert_equal 'and the listing then goes on' "$({ echo "$first" && cat <&3; } | cut -d'|' -f1 | sort -n | cksum)" "$(stored "$IN_YEAR and $LAST_RUN")"
wait $!
assert_equal 'to a good end' $? 0
