#!/bin/bash
# --watch on a job that leaks, one that hangs, and ten healthy ones, all side by side.
# shellcheck disable=SC2016 # the jobs' scripts expand their own variables
# shellcheck source=tests/lib/slurm.sh
. "$(dirname "$0")/../lib/slurm.sh"
# shellcheck source=tests/lib/gpus.sh
. "$(dirname "$0")/../lib/gpus.sh"
enter_lab "$@"
start_lab
favour_jobs
install_gpu_tools
use_jeff StalledAfter=24 GrowingMemoryOver=16

jobs=()
# start NAME 'SBATCH OPTIONS' 'SCRIPT': the script waits until it is being watched.
start() { jobs+=("$(submit user1 "-J $1 -t 30 --mem=200M $2" "until [ -e go ]; do sleep 0.2; done; $3")"); }

# It is half full after 40 seconds, and dies after 80. One late answer from sstat makes growth look uneven for as long as
# the span that is judged, so the time between must be well above that span.
start leaks '' 'load 600 1 600 0.1 & load 0 400 600 1 160'
start hangs '' 'load 1 50 600 0.5'
start steady '' 'load 600 120 600 0.1'
start fills-at-once '' 'load 600 180 600 0.1'
start fills-and-levels-off '' 'load 600 1 600 0.1 & load 0 160 600 1 6'
start grows-in-ample-room '--mem=2G' 'load 600 1 600 0.1 & load 0 200 600 1 200'
start saw-teeth '' 'while :; do load 0.5 150 0 0.2 4; done'
start bursts '' 'while :; do load 1.2 30 8 0.5; done'
start many-steps '' 'while :; do srun load 0.3 60 3 0.2; done'
start two-nodes '-N2' 'srun load 600 120,20 600 0.1'
start writes '' 'while :; do printf "%0500000d" 0 >written; sleep 1; done'
start on-a-gpu '-p gpu --gres=gpu:1' 'use_gpu $SLURM_JOB_GPUS 95 1024; sleep 600'
leaks=${jobs[0]} hangs=${jobs[1]}
for job in "${jobs[@]}"; do wait_running "$job.batch"; done

# Each ends with its jobs.
as user1 jeff --watch=2 -nP -o JobName,State,Findings "${jobs[@]}" >rows 2>&1 &
as user1 jeff --watch=2 "$leaks" "$hangs" >reports 2>&1 &
retry grep -q '^on-a-gpu' rows || exit
retry grep -q '^Watching' reports || exit
touch go
PAUSE=1 await_ended "$leaks"
retry grep -q '^hangs.*stalled' rows
retry grep -q '^Stalled' reports
without_jeff assert_equal "only the leaking job has died" "$(squeue -h -t running | wc -l)" 11
without_jeff assert_contains "of its memory" "$(<"slurm-$leaks.out")" "memory limit"
scancel "${jobs[@]:1}"
wait

named() { grep -E "\|.*$1" rows | cut -d'|' -f1 | sort -u | xargs; }
assert_equal "all were watched" "$(named RUNNING | wc -w)" 12
assert_equal "only the leaking job is warned of, and while it runs" "$(named 'RUNNING.*growing-memory')" leaks
assert_equal "only the hung job is called stalled" "$(named stalled)" hangs
assert_matches "the report says for how long" "$(grep -m1 '^Stalled' reports)" '^Stalled: for [0-9]+ (seconds|minute)'
read -r held left < <(grep -m1 -oP '^Growing memory: .* to \K[0-9.]+ MB .* limit of 200.00 MB in about [0-9]+ second' reports |
	awk '{ print $1, $(NF - 1) }')
assert_near "and the time until the limit, at 2.5 MB a second" "$left" "(200 - ${held:-0}) / 2.5" 12
