#!/bin/bash
# Prints SQL that adds made-up jobs of realistic size to the recording of 26.05. All but one end within the last week.
# Their scripts are in the working directory.
set -eu
now=$(date +%s) key=0 id=0 start=0 elapsed=0 seed=1
declare -A association=([user1]=6 [user2]=9 [user3]=8)

# The same numbers on every machine, which $RANDOM does not promise.
draw() { seed=$(((seed * 1103515245 + 12345) % 2147483648)) drawn=$((seed / 65536 % $1)); }

# job ID USER NAME STATE HOURS_AGO ELAPSED LIMIT_MINUTES NODELIST NODES CPUS MIB_PER_NODE [COLUMN=VALUE]...
job() {
	local tres="1=${10},2=$(($9 * ${11})),4=$9${gpus:+,1001=$gpus}" more=("${@:12}")
	id=$1 key=$((key + 1)) elapsed=$6 start=$((now - $5 * 3600 - $6))
	echo "insert into alpha_job_table set job_db_inx=$key, id_job=$id, id_user=500${2#user}, id_group=100, id_qos=1,
		id_assoc=${association[$2]}, job_name='$3', state=$4, timelimit=$7, nodelist='$8', nodes_alloc=$9, cpus_req=${10},
		mem_req=${11}, tres_alloc='$tres', tres_req='$tres', \`partition\`='main', het_job_offset=4294967294,
		time_submit=$((start - 600)), time_eligible=$((start - 600)), time_start=$start, time_end=$((start + elapsed))
		${more[*]/#/, };"
}

# step ID NODELIST NODES TASKS CPUS MIB CPU_SECONDS KIB_TOTAL [KIB_MOST KIB_LEAST [COLUMN=VALUE]...]
step() {
	local cpu=$(($7 * 1000)) most=${9:-$8} least=${10:-$8} more=("${@:11}")
	echo "insert into alpha_step_table set job_db_inx=$key, id_step=$1, step_name='$([ "$1" = -5 ] && echo batch || echo solver)',
		state=${step_state:-3}, nodelist='$2', nodes_alloc=$3, task_cnt=$4, tres_alloc='1=$5,2=$6,4=$3', user_sec=$7,
		time_start=$start, time_end=$((start + elapsed)), tres_usage_in_tot='1=$cpu,2=$(($8 * 1024))${gpu_use:-}',
		tres_usage_in_max='1=$((cpu / $4)),2=$((most * 1024))', tres_usage_in_min='1=$((cpu / $4)),2=$((least * 1024))',
		tres_usage_in_ave='1=$((cpu / $4)),2=$(($8 * 1024 / $4))', tres_usage_in_max_nodeid='1=0,2=0' ${more[*]/#/, };"
}

# submitted ARGUMENTS: the columns by which jeff finds a job's script.
submitted() { echo "submit_line='sbatch $1', work_dir=unhex('$(printf %s "$PWD" | od -An -v -tx1 | tr -d ' \n')')"; }

echo "set sql_mode = '';"

gpus=1 job 4900 user3 train 3 900 36000 1440 gpu03 1 4 65536
gpu_use=,1003=9880803840,1004=97 step -5 gpu03 1 1 4 65536 61000 7100000

job 5001 user1 align 6 3 1824 30 cn012 1 2 4096
step_state=4 step -5 cn012 1 1 2 4096 1755 2775400

job 5002 user2 climate 3 20 33120 720 'cn[101-104]' 4 128 65536
step -5 cn101 1 1 32 65536 2 18000
step 0 'cn[101-104]' 4 128 128 262144 4112000 132000000 38000000 735000

job 5003 user3 assemble 3 30 9240 1440 cn020 1 16 32768
step -5 cn020 1 1 16 32768 3 9000
step_state=11 step 0 cn020 1 1 16 32768 131000 21500000 21500000 21500000 exit_code=253

job 5004 user2 relax 3 44 84300 2880 'cn[201-204]' 4 128 131072
step -5 cn201 1 1 32 131072 2651000 19000000

gpus=2 job 5005 user3 train 3 52 40900 1440 gpu03 1 16 65536
gpu_use=,1003=880803840,1004=4 step -5 gpu03 1 1 16 65536 40100 7300000

for run in 0 1 2 3 4 5; do
	draw 300
	job $((5010 + run)) user1 nightly 3 $((150 - run * 24)) $((run < 5 ? 3400 + drawn : 6950)) 120 cn0$((run < 5 ? 31 : 47)) 1 8 16384
	step -5 cn0$((run < 5 ? 31 : 47)) 1 1 8 16384 $((26000 + drawn)) $((11000000 + drawn * 2000))
done

for sample in $(seq 0 17); do
	rules=(trim map call) cpus=(4 16 8) busy=(1 15 2) kib=(400000 21000000 5200000) rule=$((sample % 3))
	draw 900
	job $((5020 + sample)) user3 7c1e0d52-run 3 $((70 - sample)) $((1500 + drawn)) 480 cn05$rule 1 "${cpus[rule]}" 32768 \
		"derived_es='rule_${rules[rule]}_wildcards_s$((sample / 3))'" "$(submitted "-J 7c1e0d52-run rule.sh")"
	step -5 cn05$rule 1 1 "${cpus[rule]}" 32768 $((elapsed * busy[rule] * 97 / 100)) $((kib[rule] + drawn * 100))
done

for task in $(seq 1 96); do
	draw 1000
	job $((task < 96 ? 5100 + task : 5100)) user1 sweep 3 8 $((task == 41 ? 13900 : 4200 + drawn * 2)) 720 cn$((300 + task % 12)) 1 1 32768 \
		id_array_job=5100 "id_array_task=$task"
	draw 1000
	step -5 cn$((300 + task % 12)) 1 1 1 32768 $((elapsed * (90 + task % 10) / 100)) \
		$((task == 17 || task == 41 || task == 80 ? 24000000 + drawn * 2000 : 3500000 + drawn * 3000))
done

for run in 0 1 2 3; do
	draw 900
	job $((5040 + run)) user1 genotype 3 $((90 - run * 20)) $((5400 + drawn)) 1440 cn061 1 8 65536 "$(submitted genotype.sh)"
	step -5 cn061 1 1 8 65536 $((elapsed * 98 / 100)) $((9000000 + drawn * 1000))
done

for task in $(seq 1 40); do
	draw 1000
	case $task in
	7 | 19 | 33) state=11 exit=253 seconds=$((900 + drawn)) held=8380000 ;;
	12) state=5 exit=256 seconds=4 held=9000 ;;
	*) state=3 exit=0 seconds=$((5000 + drawn)) held=$((5000000 + drawn * 2000)) ;;
	esac
	job $((task < 40 ? 5200 + task : 5200)) user2 fold $state 5 $seconds 120 cn$((300 + task % 12)) 1 1 8192 \
		id_array_job=5200 "id_array_task=$task" exit_code=$exit
	step_state=$state step -5 cn$((300 + task % 12)) 1 1 1 8192 $((elapsed * 97 / 100)) $held $held $held exit_code=$exit
done
