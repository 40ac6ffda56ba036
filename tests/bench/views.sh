#!/bin/bash
# views.sh [SECTION]...: times every view in every format that it takes, from every source, beside the six-column listing.
# The database is shaped unlike that of bench.sh. RUNS=N repeats each command, and ONLY=REGEX chooses among the views.
: "${SHAPE:=bursty}" "${JOBS:=200000}" "${RUNS:=1}" "${ONLY:=.}"
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"
enter_lab "$@"

COST=$BUILD/bench/cost
SAVED_FIELDS=$ALL_FIELDS,JobIDRaw,Group,Account,Partition,QOS,JobName,WorkDir,SubmitLine,Submit,Eligible
DAYS='-S 2026-06-01 -E 2026-06-04'
ODD_SHAPES=(runs names users partitions directories rules processes nodes wide arrays array components requeues long)
STATUS_USAGE=1 STATUS_SEFF_ARRAY=3 STATUS_NOTHING=5
SCRIPT=$LAB/work/job.sh

# The views that take any jobs, and those that take one workload. '' is the default view.
VIEWS_OF_ANY=('' --table --steps --per-node --idle --summary --backtest --digest --advise=snakemake --advise=nextflow
	'-t --sort=-MemUsed' '-t --sort=JobName --limit=10' '-t --where=CPUEff<20' '-t --filter=Findings=out-of-memory'
	'-t -o +AdviseMem' '--by=user,rule')
VIEWS_OF_ONE=(--explain --advise '--advise --failed' "--patch=$SCRIPT" --seff)
FORMATS=('' -P --csv --json --html)

keys() { "$JEFF" --helpformat | awk '$3 ~ /^[-j][-s][-n][-g]k$/ { print "--by=" tolower($1) }'; }

# measure RUNS OPTION...: sets status, wall, cpu, peak and calls for the command in $jeff.
measure() {
	local own
	: >"$LAB/work/sacct.calls"
	read -r status wall cpu own peak < <("$COST" "$1" "${jeff[@]}" "${@:2}" 2>"$scratch/err" </dev/null)
	calls=$(($(wc -l <"$LAB/work/sacct.calls") / $1))
	((calls == 0)) || cpu=$own
	[[ " 0 $STATUS_USAGE $STATUS_SEFF_ARRAY $STATUS_NOTHING " = *" $status "* ]] || die "jeff ${*:2}: $(<"$scratch/err")"
}

# shellcheck disable=SC2086 # a view and a selection are several words
time_view() {
	local runs=$1 selection=$2 view=$3
	# The first run also tells whether jeff takes these options together, and has sacct's answers stored.
	measure 1 $selection $view
	[ "$status" != $STATUS_USAGE ] || return
	((calls == 0 && runs == 1)) || measure "$runs" $selection $view
}

# compare WHAT RUNS SELECTION VIEW...: the six columns are of the jobs in $BASELINE, if that is set.
compare() {
	local view format base_wall base_cpu
	printf '\n%-44s %9s %9s %6s %5s %7s %7s\n' "$1" 'wall ms' 'CPU ms' MB sacct 'x wall' 'x CPU'
	time_view $((2 * $2 + 1)) "${BASELINE:-$3}" "-P -o $SIX" || die "$1: $(<"$scratch/err")"
	base_wall=$wall base_cpu=$cpu
	print_row "$1" 'six columns'
	for view in "${@:4}"; do
		[[ ${view:-default} =~ $ONLY ]] || continue
		for format in "${FORMATS[@]}"; do
			# With no view named, a format of rows means --table.
			[[ $view || ! $format || $format = --html ]] && time_view "$2" "$3" "$view $format" &&
				print_row "$1" "${view:-default} $format"
		done
	done
}

print_row() {
	awk -v what="$1" -v view="${2/$SCRIPT/job.sh}" -v file="$scratch/ratios" "BEGIN {
		printf \"%-44s %9.1f %9.1f %6.0f %5d %7.2f %7.2f\\n\", view, $wall, $cpu, $peak / 1024, $calls, $wall / $base_wall, $cpu / $base_cpu
		printf \"%6.2f %8.1f ms  %s: %s\\n\", $cpu / $base_cpu, $cpu, what, view >>file }"
	pass
}

# compare_source WHAT WINDOW ARRAY: for the command in $jeff, the job in $job, and its runs in $earlier.
compare_source() {
	compare "$1, one job" $((RUNS + 1)) "$job" "${VIEWS_OF_ANY[@]}" "${KEYS[@]}" "${VIEWS_OF_ONE[@]}"
	compare "$1, all users" "$RUNS" "$2" "${VIEWS_OF_ANY[@]}" "${KEYS[@]}"
	BASELINE=$earlier compare "$1, a job's earlier runs" "$RUNS" "${subject:-$job}" --history
	compare_array "$1, an array" "$3"
}

# The formats' share shows in the window's rows.
compare_array() {
	local FORMATS=('')
	compare "$1" "$RUNS" "$2" '' --table --steps --summary --backtest --by=node "${VIEWS_OF_ONE[@]}"
}

section_database() {
	jeff=("$JEFF")
	compare_source Database "-a $MONTH" 1002
}

section_setgid() {
	{ groupadd jeff && install -m 2755 -g jeff "$JEFF" /usr/local/bin/jeff; } || die "could not install jeff setgid"
	write_config "$LAB/private.conf" slurm_acct_db ClusterName=alpha PrivateData=jobs
	install -m 640 -g jeff "$LAB/private.conf" /etc/slurm/jeff-db.conf
	echo ClusterName=alpha >/etc/slurm/jeff.conf
	at_exit sql slurm_acct_db -e "update user_table set admin_level = 1 where name = 'heavy'"
	sql slurm_acct_db -e "update user_table set admin_level = 2 where name = 'heavy'"
	jeff=(env -u JEFF_CONF setpriv --reuid heavy --regid heavy --clear-groups /usr/local/bin/jeff)
	compare_source 'Setgid reader' "-a $MONTH" 1002
}

# The real sacct answers each question once, and the times leave it out. jeff asks for another delimiter each time.
section_sacct() {
	mkdir "$LAB/work/answers"
	cat >"$LAB/bin/sacct" <<-'EOF'
		#!/bin/bash
		set -o pipefail
		echo >>"$TMPDIR/sacct.calls"
		question=$* delimiter=${question#*--delimiter=} delimiter=${delimiter%% *}
		answer=$TMPDIR/answers/$(md5sum <<<"${question/"$delimiter"/}")
		[ -e "$answer" ] || /usr/bin/sacct "$@" | sed "s/$delimiter/\x1f/g" >"$answer" || { rm "$answer"; exit 1; }
		exec sed "s/\x1f/$delimiter/g" "$answer"
	EOF
	chmod 755 "$LAB/bin/sacct"
	jeff=(env "PATH=$LAB/bin:$PATH" "$JEFF" --source=sacct)
	compare_source sacct "-a $DAYS" "$array"
}

# save NAME SACCT_OPTION...: once, beside the database.
save() {
	[ -e "$DB_DIR/$1.txt" ] || { sacct -P -o "$SAVED_FIELDS" "${@:2}" >"$DB_DIR/new.txt" && mv "$DB_DIR"/{new,"$1"}.txt; } || die "sacct failed"
}

# shellcheck disable=SC2086 # a window is several words
section_saved() {
	save job -j "$job"
	save year -u user005 $YEAR
	save month -a $MONTH
	save array -j 1002
	jeff=(env -C "$DB_DIR" "$JEFF")
	local subject="--from-sacct=year.txt $job" job="--from-sacct=job.txt $job" earlier=--from-sacct=year.txt
	compare_source 'Saved text' --from-sacct=month.txt '--from-sacct=array.txt 1002'
}

# Work that grows faster than the jobs shows in the last column, which should be about 4 at most.
section_odd() {
	local shape jobs view few base_cpu
	jeff=("$JEFF")
	for shape in "${ODD_SHAPES[@]}"; do
		for jobs in 2500 10000; do awk -v shape="$shape" -v jobs=$jobs -f "$ROOT/tests/bench/odd_jobs.awk" >$jobs.txt; done
		printf '\n%-44s %9s %6s %7s %12s\n' "Saved text of 10,000 jobs: $shape" 'CPU ms' MB 'x CPU' 'x 2,500 jobs'
		base_cpu=''
		for view in "-P -o $SIX" '' --steps --by={user,rule,node,array,partition} --summary --backtest '--digest -S 2026-06-01 -E 2026-07-01' \
			--advise{,=snakemake,=nextflow} --explain '--history 1009' '-t -o +AdviseMem' '-t --sort=JobName'; do
			[[ ! $base_cpu || ${view:-default} =~ $ONLY ]] || continue
			time_view "$RUNS" --from-sacct=2500.txt "$view" || continue
			few=$cpu
			time_view "$RUNS" --from-sacct=10000.txt "$view"
			: "${base_cpu:=$cpu}"
			awk -v what="$shape" -v view="${view:-default}" -v file="$scratch/ratios" "BEGIN {
				printf \"%-44.44s %9.1f %6.0f %7.2f %12.1f\\n\", view, $cpu, $peak / 1024, $cpu / $base_cpu, $cpu / $few
				printf \"%6.2f %8.1f ms  Odd text, %s: %s\\n\", $cpu / $base_cpu, $cpu, what, view >>file }"
			pass
		done
	done
}

set_up
install -m 666 /dev/null "$LAB/work/sacct.calls"
useradd -M -u 10005 user005 || die "could not add a user"
mapfile -t KEYS < <(keys)
printf '#!/bin/bash\n#SBATCH --mem=4G\n./work\n' >"$SCRIPT"
job=$(sql slurm_acct_db -e "select max(id_job) from alpha_job_table j where id_user = 10005 and id_array_job = 0 and state = 3 and $IN_MONTH")
earlier="-u user005 $YEAR --name=$("$JEFF" "$job" -nP -o JobName)"
array=$(sql slurm_acct_db -e "select id_array_job from alpha_job_table where id_user = 10005 and id_array_job group by 1 order by count(*) desc, 1 limit 1")
echo "$JOBS jobs ($SHAPE), $(nproc) cores. Each figure is the least of its runs. CPU time is jeff's, without sacct's or the server's."
[ $# -gt 0 ] || set -- database setgid sacct saved odd
for section; do "section_$section"; done
printf '\nThe worst ten, in times the CPU time of six columns\n'
sort -gr "$scratch/ratios" | head -n 10
