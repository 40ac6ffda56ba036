#!/bin/bash
# Workloads whose input varies follow their advice for ten rounds, with memory limits enforced. Their runs are then the
# past that reports must find, also where the site limits queries or hides jobs.
# shellcheck source=tests/lib/slurm.sh
. "$(dirname "$0")/../lib/slurm.sh"
enter_lab "$@"
start_accounting
start_cluster
# Ten samples, at the lab's one a second.
use_jeff MinElapsed=10

ROUNDS=10 FIRST_MIB=2048 FIRST_MINUTES=120

# write_workload NAME [LAST LINES]: its job holds INPUT_MIB.
write_workload() {
	printf '%s\n' '#!/bin/bash' "#SBATCH --job-name=$1" "#SBATCH --mem=${FIRST_MIB}M" "#SBATCH --time=$FIRST_MINUTES" \
		"load 0 \$INPUT_MIB ${RUN_SECONDS:-4}" "${@:2}" >"$1.sh"
}

# start USER NAME INPUT_MIB [OPTION]...: sets $job, once it has ended.
start() {
	job=$(as "$1" env INPUT_MIB="$3" sbatch --parsable "${@:4}" "$2.sh") || { fail "$2: sbatch takes '${*:4}'"; exit; }
	await_ended "$job"
}

# follow WAY SOURCE SEED: leaves "JOB INPUT_MIB MIB MINUTES" for each round in WAY-SOURCE.rounds.
follow() {
	local name=$1-$2 random=$3 round input text options=() memory minutes was_memory=$FIRST_MIB was_minutes=$FIRST_MINUTES cuts=0
	write_workload "$name"
	for ((round = 0; round <= ROUNDS; round++)); do
		# The shell's own generator differs between its releases.
		random=$(((random * 1103515245 + 12345) % 2 ** 31)) input=$((60 + (random >> 16) % 31))
		if ((round == 0)); then
			# This sacct does not tell --mem from --mem-per-cpu unless the submit line has it.
			[ "$name" != advise-sacct ] || options=("--mem=${FIRST_MIB}M")
		elif [ "$1" = advise ]; then
			text=$(as user1 jeff --source="$2" --advise "$job") || { fail "$name: there is advice on round $round"; exit; }
			read -ra options <<<"$text"
		else
			as user1 jeff --source="$2" --patch "$name.sh" >"$name.diff" || { fail "$name: there is a patch for round $round"; exit; }
			patch -s "$name.sh" "$name.diff" || fail "$name: the patch applies" "$(<"$name.diff")"
		fi
		start user1 "$name" "$input" "${options[@]}"
		read -r _ memory minutes < <(granted "$job")
		echo "$job $input $memory $minutes" | tee -a "$name.rounds" | sed "s/^/$name /" >>"$LAB/log/rounds"
		((round > 0)) || continue
		assert_equal "$name: round $round completes" "$(states "$job")" COMPLETED
		# No run is killed or comes near its limits, so nothing gives cause to ask for more.
		assert_at_most "$name: round $round asks for no more memory" "$memory" "$was_memory"
		assert_at_most "$name: nor time" "$minutes" "$was_minutes"
		((round > 1)) || assert_at_least "$name: one run does not justify a tight request" "$memory" $((3 * input))
		((cuts += memory < was_memory, was_memory = memory, was_minutes = minutes))
	done
	assert_at_least "$name: memory shrinks in steps, as the evidence grows" "$cuts" 3
	assert_at_most "$name: memory ends far below the first request" "$memory" $((FIRST_MIB / 3))
	assert_at_most "$name: so does time" "$minutes" $((FIRST_MINUTES / 8))
	without_jeff assert_at_least "$name: the largest input was well above the least" \
		"$(cut -d' ' -f2 "$name.rounds" | sort -n | sed -n '1p; $p' | xargs | awk '{ print $2 / $1 }')" 1.3
}
follow advise db 1 &
follow advise sacct 2 &
follow patch db 3 &
follow patch sacct 4 &

# Another user's runs of the same name, in the same directory, are no part of user1's past.
namesakes() {
	retry test -s advise-db.rounds || exit
	for _ in 1 2; do start user2 advise-db 150; done
	echo "$job" >namesake
}
namesakes &

last_line() {
	local source report
	# A first run is not advised on unless it lasts for MinElapsed.
	# shellcheck disable=SC2016 # for the job
	RUN_SECONDS=11 write_workload last-line 'for source in db sacct; do' 'jeff --source=$source $SLURM_JOB_ID >$SLURM_JOB_ID.$source' \
		'timeout 20 jeff --source=$source --wait $SLURM_JOB_ID >$SLURM_JOB_ID.$source.wait 2>&1' \
		'echo status $? >>$SLURM_JOB_ID.$source.wait' 'done'
	for runs in '1 successful run,' '2 successful runs,'; do
		start user3 last-line 60
		for source in db sacct; do
			report=$(<"$job.$source")
			assert_matches "$source: a script's last line gets advice" "$report" 'Next time: [^:]*--mem=([0-9]{3,4}M|1G)'
			assert_contains "$source: from this run and those before" "$report" "Based on: $runs"
			assert_matches "$source: --wait inside its own job is refused" "$(<"$job.$source.wait")" $'^jeff: --wait would never end.*\nstatus 1$'
		done
	done
}
last_line &
wait

last=$(submit user1 '' 'sleep 1')
wait_ended "$last"
read -r latest _ < <(tail -n 1 advise-db.rounds)
mapfile -t runs < <(cut -d' ' -f1 advise-db.rounds)

# basis USER OPTION...: the report's line on what its advice rests on, with what continues it.
basis() { if_it_works as "$1" jeff "${@:2}" | sed -n '/^Based on:/,$p' | tr -s '\n ' ' '; }
history_of() { if_it_works as "$1" jeff --history -nP -o JobID "${@:2}" | grep -v MaxQueryTimeRange | sort | xargs; }
last_of() { if_it_works as "$1" jeff -nP -o JobID last "${@:2}"; }

# finds_past WHERE SOURCE RUN...: user1's questions about advise-db are answered from just these runs.
# The report is on the first, since a short job whose request is right gets no advice.
finds_past() {
	local label="$1, $2" source=--source=$2 advice
	shift 2
	assert_contains "$label: a report rests on the past runs" "$(basis user1 "$source" "$1")" "Based on: $# successful runs,"
	assert_equal "$label: --history --name lists them" "$(history_of user1 "$source" --name advise-db)" "$*"
	advice=$(if_it_works as user1 jeff "$source" --advise --name advise-db | grep -v MaxQueryTimeRange)
	assert_matches "$label: --advise --name gives options" "$advice" '^--.*mem=[0-9]+M'
	assert_equal "$label: those for its latest run" "$advice" "$(as user1 jeff "$source" --advise "$latest")"
	assert_equal "$label: last is the caller's own" "$(last_of user1 "$source")" "$last"
	# The controller cannot answer this one.
	assert_equal "$label: last of a name" "$(last_of user1 "$source" --name advise-db)" "$latest"
}

for source in db sacct; do
	finds_past 'an open site' $source "${runs[@]}"
	read -r least most < <(sacct -nP --noconvert -j "$(IFS=,; echo "${runs[*]/%/.batch}")" -o MaxRSS | sort -n | sed -n '1p; $p' | xargs)
	read -r from to < <(basis user1 --source=$source "${runs[0]}" | sed -n 's/.* held \([0-9.]*\)M to \([0-9.]*\)M .*/\1 \2/p')
	assert_near "$source: the least that they held" "$from" "$least / 2 ^ 20" 1
	assert_near "$source: and the most" "$to" "$most / 2 ^ 20" 1
	assert_matches "$source: the report says what was asked for" "$(as user1 jeff --source=$source "${runs[0]}")" 'Was: 1 CPU, 2G, 2 ?h'
	assert_contains "$source: another's job is advised from its owner's runs" "$(basis user1 --source=$source "$(<namesake)")" \
		'Based on: 2 successful runs,'
done

# This sacct refuses the newest fields once.
spy_on sacct
for view in '' --explain --advise; do
	run as user1 jeff --source=sacct $view --same-input "${runs[0]}"
	given "$out" assert_at_most "jeff $view: calls of sacct without past runs" "$(calls_to sacct)" 2
	run as user1 jeff --source=sacct $view "${runs[0]}"
	assert_contains "jeff $view: past runs are asked for by name" "$(<sacct.calls)" '--user=user1 --name=advise-db'
	given "$out" assert_at_most "jeff $view: they cost one more call" "$(calls_to sacct)" 3
done
rm "$LAB/bin/sacct"

# backdate HOURS JOB...
backdate() {
	local ids shift=$(($1 * 3600))
	ids=$(IFS=,; echo "${*:2}")
	sql slurm_acct_db -e "update alpha_step_table s join alpha_job_table j using (job_db_inx)
			set s.time_start = s.time_start - $shift, s.time_end = s.time_end - $shift where id_job in ($ids);
		update alpha_job_table set time_submit = time_submit - $shift, time_eligible = time_eligible - $shift,
			time_start = time_start - $shift, time_end = time_end - $shift where id_job in ($ids)" || exit
}
backdate 240 "${runs[@]:0:3}"
backdate 12 "${runs[@]:3:2}"
mapfile -t old_runs < <(cut -d' ' -f1 patch-db.rounds)
backdate 240 "${old_runs[@]}"
for source in db sacct; do finds_past 'runs of days ago' $source "${runs[@]}"; done

start_accounting MaxQueryTimeRange=2-0
use_jeff MinElapsed=10 MaxQueryTimeRange=2-0
without_jeff assert_contains "sacct refuses a wide window" "$(as user1 sacct -S now-3days 2>&1)" 'Too wide'
for source in db sacct; do
	# Through sacct, jeff has to find the limit out.
	[ $source = db ] || use_jeff MinElapsed=10
	finds_past MaxQueryTimeRange $source "${runs[@]:3}"
	assert_contains "MaxQueryTimeRange, $source: an old job has the runs of its own time" \
		"$(basis user1 --source=$source "${old_runs[0]}")" "Based on: ${#old_runs[@]} successful runs,"
done

start_accounting PrivateData=jobs
use_jeff MinElapsed=10 PrivateData=jobs
for source in db sacct; do
	finds_past PrivateData $source "${runs[@]}"
	assert_equal "PrivateData, $source: all users' runs of a name are one's own" \
		"$(history_of user2 --source=$source -a --name advise-db)" "$(sacct -nPX -u user2 -o JobID | sort | xargs)"
	assert_equal "PrivateData, $source: so is the last of all users' jobs" "$(last_of user2 --source=$source -a)" "$(<namesake)"
	for question in last '--advise --name advise-db' '--history --name advise-db' '--patch advise-db.sh'; do
		# shellcheck disable=SC2086 # several words
		run as user2 jeff --source=$source -u user1 $question
		assert_matches "PrivateData, $source: $question finds nothing of another's" "$status:$out:$err" '^[25]::jeff: (found no|no job matches)'
	done
done
