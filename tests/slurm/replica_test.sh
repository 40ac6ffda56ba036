#!/bin/bash
# The read replica of docs/deployment.md, under a real slurmdbd: while it is behind, nothing may come from it.
# shellcheck source=tests/lib/slurm.sh
. "$(dirname "$0")/../lib/slurm.sh"
unpack_packages dump mariadb-client || die "could not unpack mariadb-dump"
enter_lab "$@"
# shellcheck source=tests/lib/site.sh
. "$ROOT/tests/lib/site.sh"
# shellcheck source=tests/lib/mail.sh
. "$ROOT/tests/lib/mail.sh"

GUIDE=$ROOT/docs/deployment.md
printf '%s\n' '127.0.0.1 db.example.org' '127.0.0.2 replica.example.org' >>/etc/hosts
echo 'mysql:x:101:65534::/nonexistent:/usr/sbin/nologin' >>/etc/passwd
echo 'jeff:x:900:' >>/etc/group
hide /etc/mysql
install "$BUILD/slurm/dump/usr/bin/mariadb-dump" /usr/local/bin || exit
install -g jeff -m 2755 "$JEFF" /usr/local/bin/jeff && ln -sf jeff /usr/local/bin/jeff-mail || exit
JEFF=/usr/local/bin/jeff PATH=/usr/local/bin:$PATH
printf '%s\n' MinElapsed=0 Timeout=30 >/etc/slurm/jeff.conf

# block WORDS: the guide's commands that have them.
block() { awk -v words="$1" '/^ *```/ { if (index(text, words)) printf "%s", text; text = ""; next } { sub(/^   /, ""); text = text $0 "\n" }' "$GUIDE"; }

# follow SOCKET: runs commands as the administrator of that server.
follow() {
	printf '[client]\nsocket=%s\n' "$1" >~/.my.cnf
	grep . >"$scratch/guide" || die "the guide lacks a block"
	run bash -e "$scratch/guide"
	[ "$status" = 0 ] || die "the guide's commands failed: $(<"$scratch/guide") $out $err"
}

options_in() { sed -n 's/^[a-z]/--&/p' "$@"; }
on_replica() { DB_SOCKET=$REPLICA sql "$@"; }
caught_up() { [ "$(on_replica -e "select master_gtid_wait('$(sql -e 'select @@gtid_binlog_pos')', 1)")" = 0 ]; }
from_database() { as user1 "$JEFF" --source=db "$@"; }

# The two hosts share one /etc, so the replica's files have names of their own.
follow '' < <(block 'openssl req' | sed 's/db.example.org/replica.example.org/g; s,mysql/tls,mysql/replica-tls,g; s/tls.cnf/replica-tls.cnf/')
follow '' < <(block 'openssl req' && block server-id=1 && block server-id=2)
cp /etc/mysql/replica-tls/ca.pem /etc/slurm/replica-ca.pem && cp /etc/mysql/tls/{,primary-}ca.pem || exit
mapfile -t options < <(options_in /etc/mysql/conf.d/replica{,-tls}.cnf)
start_mariadb "$LAB/replica" --port=3306 --bind-address=127.0.0.2 "${options[@]}" || exit
REPLICA=$DB_SOCKET
mapfile -t options < <(options_in /etc/mysql/conf.d/{primary,tls}.cnf)
start_database '' "${options[@]}"
drop_lab_accounts
start_accounting PrivateData=jobs
start_cluster

early=$(submit user1 '-J early --mem=100M -t 10' 'load 0.1 20 1')
ending=$(submit user1 '-J ending --mem=100M -t 10' "until [ -e $LAB/work/end ]; do sleep 0.1; done")
follow "$DB_SOCKET" < <({ block "CREATE USER 'jeff'" && block StorageHost=unix: && block SSL_CA=/etc/slurm && block mariadb-dump; } |
	sed s/SlurmUser=slurm/SlurmUser=root/)
follow "$REPLICA" < <(block '<replica.sql')
wait_ended "$early"
wait_running "$ending.batch"
retry caught_up || exit
follow "$DB_SOCKET" < <(block StorageHost=replica)
assert_matches "the guide's commands lead to the replica" "$out" 'with verified TLS.*read-only, and not behind any other'
assert_equal 'and leave nothing to warn of' "$status$(grep -E '^(warning|problem)' <<<"$out")" 0
run from_database -nP -o JobID,State
assert_equal 'a replica that keeps up is read' "$out$err" "$early|COMPLETED"$'\n'"$ending|RUNNING"

# A limit that the job has long outlived, by the replica's row, as it would have after a day's standstill.
on_replica slurm_acct_db -e "stop slave sql_thread; update alpha_job_table set time_start = time_start - 200000 where id_job = $ending"
new=$(submit user1 "-J new --mem=100M -t 10 -d afterany:$ending" 'sleep 1')
: >"$LAB/work/end"
run as user1 "$JEFF" --wait=600 -nP -o State "$ending"
assert_equal '--wait sees an end that the replica lacks' "$status $out" '0 COMPLETED'
wait_ended "$ending" "$new"

# passed_over WHAT CAUSE EXPECTED OPTION...
passed_over() {
	run as user1 "$JEFF" "${@:4}"
	assert_equal "$1" "$status $out" "0 $3"
	assert_matches "$1: the cause, and nothing else" "$err" "^jeff: using sacct instead, as the replica at replica.example.org $2;[^"$'\n'"]*$"
}

STOPPED='has stopped copying the database'
ALL=$(printf '%s|COMPLETED\n' "$early" "$ending" "$new")
passed_over 'a job that is not there yet' "$STOPPED" "$new|COMPLETED" -nP -o JobID,State "$new"
passed_over 'an ended job is no runaway' "$STOPPED" "$(sacct -nPX -o State,ElapsedRaw -j "$ending")" -nP -o State,Elapsed "$ending"
passed_over 'a listing' "$STOPPED" "$ALL" -nP -o JobID,State
# With a filter, the controller is not asked.
passed_over last "$STOPPED" "$new" -nP -o JobID -s CD last
run jeff-mail --print -s "Slurm Job_id=$new Name=new Ended, Run time 00:00:01, COMPLETED, ExitCode 0" user1
assert_contains 'job mail' "$(header Subject <<<"$out")" "Job_id=$new Name=new Ended: completed"
run from_database "$early"
assert_matches 'where sacct is ruled out, it is an error' "$status $out$err" "^4 jeff: the replica .* $STOPPED"
run "$JEFF" --check
assert_matches '--check fails' "$status $out" "^4 .*problem the replica .* $STOPPED"

cp "$DATABASE_FILE" "$scratch/without-backup"
echo StorageBackupHost=db.example.org >>"$DATABASE_FILE"
run from_database -nP -o JobID,State
assert_equal "the backup takes the replica's place" "$out$err" "$ALL"
cat "$scratch/without-backup" >"$DATABASE_FILE"

on_replica -e 'stop slave; change master to master_delay = 3600; start slave'
is_late() { holds "$(on_replica --column-names -Ee 'show slave status' | sed -n 's/ *Seconds_Behind_Master: //p')" 'x > 2'; }
retry is_late || exit
passed_over 'a replica that is late' 'is [0-9]+ seconds behind the database' "$ALL" -nP -o JobID,State

on_replica -e 'stop slave; change master to master_delay = 0; start slave'
retry caught_up && retry from_database -nP "$new"
run from_database -nP -o JobID,State --sort JobID
assert_equal 'once it has caught up, it is read again' "$out$err" "$ALL"

# As a site has it that has yet to add the grant. slurmdbd stores a job's end before its steps'.
on_replica slurm_acct_db -e "stop slave; revoke slave monitor on *.* from jeff; update alpha_job_table set time_end = time_end - 100,
	time_start = time_start - 1000 where id_job = $early; update alpha_step_table set state = 1, time_end = 0, user_sec = 0, user_usec = 0,
	sys_sec = 0, sys_usec = 0, $(printf "tres_usage_in_%s = '', " tot ave max min) exit_code = 0"
run from_database -nP -o JobID,CPUEff,MemEff "$early"
assert_equal 'without the grant it is read, and half a record has no figures' "$out" "$early||"
run from_database --advise "$early"
assert_equal 'nor advice' "$status $out" '5 '
run "$JEFF" --check
assert_matches 'and --check asks for the grant' "$status $out" '^0 .*warning .*SLAVE MONITOR'
