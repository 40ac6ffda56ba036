#!/bin/bash
# A listing ends in the right answer or in status 4 with the cause, whatever befalls the server or the output.
# shellcheck source=tests/lib/servers.sh
. "$(dirname "$0")/../lib/servers.sh"

JOBS=20000
LISTING=(--allusers --since 2000-01-01 --until 2100-01-01 --parsable --noheader --format 'JobIDRaw,Submit,State,TotalCPU,MemUsed,WorkDir')

certify authority
certify server authority 127.0.0.1
serving server
own_server main "${tls[@]}"
use_copy 26.05
change 'delete from alpha_job_table; delete from alpha_step_table; delete from alpha_assoc_table'
cc -O1 -o "$scratch/grow" "$ROOT/tests/bench/grow.c" -lm || die "could not compile grow.c"
"$scratch/grow" $JOBS | sql "$DATABASE" || die "could not fill the database"
"$JEFF" "${LISTING[@]}" >"$scratch/whole"
assert_equal 'the undisturbed listing' "$(wc -l <"$scratch/whole")" \
	"$(change 'select count(*) from (select 1 from alpha_job_table group by id_job having min(time_end) > 0) ended')"

# await SQL: until it yields 1.
await() {
	local deadline=$((SECONDS + 120))
	until [ "$(sql -e "$1")" = 1 ]; do
		((SECONDS < deadline)) || die "gave up on: $1"
		sleep 0.02
	done
}
SESSIONS="information_schema.processlist where user = '$DB_USER'"

# Returns when jeff has printed a line. The pipe holds far less than the rest, so jeff is still at work.
hold_listing() {
	rm -f "$scratch/pipe" && mkfifo "$scratch/pipe"
	timeout 120 "$JEFF" "${LISTING[@]}" >"$scratch/pipe" 2>"$scratch/err" &
	lister=$!
	exec {pipe}<"$scratch/pipe"
	IFS= read -r -u "$pipe" line
	printf '%s\n' "$line" >"$scratch/listed"
}

finish_listing() {
	cat <&"$pipe" >>"$scratch/listed"
	exec {pipe}<&-
	status=0
	wait "$lister" || status=$?
	err=$(<"$scratch/err")
}

is_whole() { given "$line" assert_equal "$1" "$status$err $(cmp "$scratch/listed" "$scratch/whole" 2>&1)" '0 '; }

# is_cut_short DESCRIPTION PATTERN
is_cut_short() {
	failed_with "$@"
	given "$line" assert_equal "$1: what was printed is right" "$(head -n "$(wc -l <"$scratch/listed")" "$scratch/whole" | cmp - "$scratch/listed" 2>&1)" ''
}

# A lock keeps jeff's next query open on the server.
block_queries() {
	mkfifo "$scratch/lock"
	sql "$DATABASE" <"$scratch/lock" &>/dev/null &
	locker=$!
	exec {lock}>"$scratch/lock"
	echo "lock tables alpha_step_table write; do get_lock('blocked', 0);" >&"$lock"
	await "select is_used_lock('blocked') is not null"
}
unblock_queries() {
	exec {lock}>&-
	wait "$locker"
	rm "$scratch/lock"
}

# during_query CMD...: runs it while a listing waits for an answer.
during_query() {
	hold_listing
	block_queries
	([ -n "$line" ] && await "select count(*) > 0 from $SESSIONS and state like 'Waiting for table%'" && "$@") &
	local meddler=$!
	finish_listing
	wait "$meddler"
}

kill_server() {
	kill -KILL "$DB_PID"
	while mariadb_running "$DB_DIR"; do sleep 0.02; done
}
restart_server() { start_mariadb_tcp "$DB_DIR" "${tls[@]}" || exit; }
# A listing may have two sessions, of which the second is gone once the first has failed.
kill_query() { sql -e "select concat('kill query ', id, ';') from $SESSIONS" | sql --force 2>/dev/null; }

hold_listing
await "select count(*) = 0 from $SESSIONS"
stop_mariadb && restart_server
finish_listing
is_whole 'a slow reader holds no connection, so a restart goes unnoticed'

hold_listing
kill_server
finish_listing
is_cut_short 'killed between pages' 'database server at .* (cannot be reached|failed)'
restart_server

during_query kill_server
is_cut_short 'killed during a query' 'failed or fell silent during a query'
unblock_queries
restart_server

during_query kill_query
is_cut_short 'a query killed by the administrator' 'interrupted'
unblock_queries

# freeze DESCRIPTION [Key=Value]...
freeze() {
	configure "${@:2}"
	during_query release_later
	unblock_queries
	is_whole "a slow query $1"

	configure "${@:2}" Timeout=2
	during_query kill -STOP "$DB_PID"
	kill -CONT "$DB_PID"
	is_cut_short "frozen during a query $1" 'fell silent'
	unblock_queries
}
release_later() { sleep 1 && echo 'unlock tables;' >&"$lock"; }
freeze 'on a socket'
freeze 'under TLS' StorageHost=127.0.0.1 "StoragePort=$DB_PORT" "StorageParameters=SSL_CA=$scratch/authority.pem"
configure

bounded bash -c '"$@" >/dev/full' - "$JEFF" "${LISTING[@]}"
failed_with 'a full disk under a listing' 'cannot write the output: No space left'
bounded bash -c '"$@" >/dev/full' - "$JEFF" 1000
failed_with 'a full disk under a report' 'cannot write the output: No space left'
bounded bash -c '"$@" >&-' - "$JEFF" "${LISTING[@]}"
failed_with 'no standard output' 'cannot write the output'
hold_listing
exec {pipe}<&-
wait "$lister"
assert_equal 'a closed pipe ends jeff by SIGPIPE, silently' "$?$(<"$scratch/err")" 141

sql -e "alter user $DB_USER@localhost with max_user_connections 4"
expected=$(cells JobID,CPUEff,MemEff 1000)
for i in {1..200}; do cells JobID,CPUEff,MemEff 1000 >"$scratch/crowd.$i" & done
wait
given "$expected" assert_equal '200 at once on four connections' "$(cat "$scratch"/crowd.* | sort | uniq -c | awk '{ $1 = $1; print }')" "200 $expected"

# occupy USER: takes every connection that the account can have.
occupy() {
	local guest
	mkfifo "$scratch/guests" && exec {guests}<>"$scratch/guests"
	while :; do
		exec {guest}< <(exec {guests}>&- && { echo 'select 1;' && cat "$scratch/guests"; } |
			sql --unbuffered --user="$1" --password="$DB_PASSWORD" 2>&1)
		read -r -u "$guest" line
		exec {guest}<&-
		[ "$line" = 1 ] || break
	done
}
vacate() { exec {guests}>&- && rm "$scratch/guests"; }

at_the_limit() {
	configure Timeout=1
	cp "$JEFF_CONF" "$scratch/hasty.conf"
	configure
	await "select count(*) = 0 from $SESSIONS"
	occupy $DB_USER
	bounded "$JEFF" --config "$scratch/hasty.conf" 1000
	failed_with "$1" 'is at its connection limit'
	(exec {guests}>&- && cells JobID,CPUEff,MemEff 1000) >"$scratch/patient" &
	sleep 0.3
	vacate
	wait $!
	assert_equal "$1, for a moment" "$(<"$scratch/patient")" "$expected"
}
at_the_limit "the account's connection limit"
sql -e "alter user $DB_USER@localhost with max_user_connections 0; set global max_connections = 10"
at_the_limit "the server's connection limit"

# meanwhile SQL: changes the database during a listing.
meanwhile() {
	hold_listing
	await "select count(*) = 0 from $SESSIONS"
	change "$1"
	finish_listing
	assert_equal "status after: $1" "$status$(grep -v runaway <<<"$err")" 0
	sort -o "$scratch/listed" "$scratch/listed"
	"$JEFF" "${LISTING[@]}" | sort >"$scratch/after"
}

meanwhile "create table gone select job_db_inx from alpha_job_table where time_end > 0 order by time_end limit $((JOBS / 2));
	delete alpha_step_table from alpha_step_table join gone using (job_db_inx);
	delete alpha_job_table from alpha_job_table join gone using (job_db_inx)"
given "$(head -n 1 "$scratch/after")" assert_equal 'a purge: every job that is left was listed' "$(comm -13 "$scratch/listed" "$scratch/after" | head)" ''
given "$line" assert_equal 'a purge: no job was altered' "$(sort "$scratch/whole" | comm -23 "$scratch/listed" - | head)" ''

LISTING=(--allusers --since 2000-01-01 --parsable --noheader --format 'JobIDRaw,Submit,WorkDir')
meanwhile 'update alpha_job_table set state = 3, time_end = 1800000000 where time_end = 0 and state = 1'
given "$(head -n 1 "$scratch/after")" assert_equal 'jobs that end meanwhile are listed once' "$(diff "$scratch/after" "$scratch/listed" | head)" ''
