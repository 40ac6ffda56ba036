#!/bin/bash
# The forms of --advise and --patch. All are for the same input, whose sizes are easy to work out.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"
. "$ROOT/tests/lib/invented.sh"
cd "$scratch" || exit

# One CPU's work in 1000 MiB and 50 minutes, so 1250M and, allowing for bursts on all four CPUs, 1 hour 45.
invent 1 cpus=4 cpu=3000 memory=16Gn held=1000 limit=36000
invent 2 cpus=4 cpu=3000 memory=4Gc held=1000 limit=36000
invent 3 cpus=4 cpu=3000 memory=16G held=1000 limit=36000
invent 4 state=OUT_OF_MEMORY memory=4G
invent 5 state=FAILED exit=1:0 memory=16Gn held=1000 limit=36000
invent 6+0
invent 6+1
invent 7_1 memory=16Gn held=1000 limit=36000
invent 7_2 memory=16Gn held=5000 limit=36000
invent 10_67 memory=16Gn held=1000 limit=36000
echo '8|work||user1|PENDING|0:0|Unknown|Unknown|00:00:00|01:00:00|1|None assigned||1|4Gn|00:00:00|' >>"$INVENTED"
echo '9|work||user1|COMPLETED|0:0|2024-01-01T00:00:00|2024-01-01T00:50:00|00:50:00|01:00:00|1|n01||1|4Gn|00:00:00|' >>"$INVENTED"

assert_equal "memory per node" "$(invented --same-input --advise 1)" "--ntasks=1 --cpus-per-task=1 --mem=1250M --time=01:45:00"
assert_equal "memory per CPU rises to keep the total" "$(invented --same-input --advise 2)" \
	"--ntasks=1 --cpus-per-task=1 --mem-per-cpu=1200M --time=01:45:00"
assert_equal "an unknown form leaves memory and CPUs alone" "$(invented --same-input --advise 3)" "--time=01:00:00"
assert_contains "the report then warns of the other forms" "$(invented --same-input 3)" "if the script has --mem-per-cpu"
assert_equal "a failed run lowers nothing" "$(invented --same-input --advise 5)" "--ntasks=1 --cpus-per-task=1 --mem=16G --time=10:00:00"
assert_contains "advice on one task covers its array" "$(invented --same-input --advise 7_1)" "--mem=6G"
assert_contains "a task pasted alone lowers nothing" "$(invented --same-input --advise 10)" "--mem=16G --time=10:00:00"

for refusal in '4:use --patch' 6:heterogeneous '8:has not ended' '9:no usage'; do
	run invented --same-input --advise "${refusal%%:*}"
	assert_status "job ${refusal%%:*} has no safe advice" 5
	assert_equal "and gives sbatch nothing" "$status:$out" 5:
	assert_contains "but says why" "$err" "${refusal#*:}"
done

# patches DESCRIPTION JOB BEFORE AFTER: both are printf formats, and follow the #! line.
# shellcheck disable=SC2059
patches() {
	printf "#!/bin/bash$3" | tee "$script" >original
	printf "#!/bin/bash$4" >expected
	run invented --same-input --patch "$script" "$2"
	assert_status "$1: there is a diff" 0
	cmp -s "$script" original || fail "$1: jeff wrote to the script"
	patch -s -p0 --fuzz=0 <"$scratch/out" || fail "$1: the diff applies" "$out"
	assert_equal "$1" "$status:$(cat "$script" && echo .)" "0:$(cat expected && echo .)"
	run invented --same-input --patch "$script" "$2"
	assert_equal "$1: a second patch is empty" "$status:$out" 0:
}

script=job.sh
ADDED='#SBATCH --mem=1250M\n#SBATCH --time=01:45:00\n'
patches "an option a line" 3 '\n#SBATCH --ntasks=1\n#SBATCH --cpus-per-task=4\n#SBATCH --mem=16G\n#SBATCH --time=10:00:00\nwork\n' \
	"\n#SBATCH --ntasks=1\n#SBATCH --cpus-per-task=1\n${ADDED}work\n"
patches "no directive" 3 '\nwork\n' "\n${ADDED}work\n"
patches "nothing but the first line" 3 '' "\n$ADDED"
patches "short options on one line" 3 '\n#SBATCH -n1 -c 4 -J work --mem 16G -t600\nwork\n' \
	'\n#SBATCH -n1 -c 1 -J work --mem 1250M -t01:45:00\nwork\n'
patches "abbreviations" 3 '\n#SBATCH --cpus-per-t=4 --job work --mem-per-c=4G --sig=USR1@1800 -t 600\nwork\n' \
	'\n#SBATCH --cpus-per-t=1 --job work --mem-per-c=1200M --sig=USR1@1800 -t 02:15:00\nwork\n'
patches "comments" 3 '\n# -c 4\n##SBATCH --mem=1G\n#SBATCH -n 1 -c4 # -t 5\n\n#SBATCH --mem=16G\t# ample\n#SBATCH -t 600#long\nwork\n' \
	'\n# -c 4\n##SBATCH --mem=1G\n#SBATCH -n 1 -c1 # -t 5\n\n#SBATCH --mem=1250M\t# ample\n#SBATCH -t 01:45:00#long\nwork\n'
patches "quotes and escapes" 3 '\n#SBATCH -o "a -c 9 #1" --comment=a\\ b --mem-per-cpu="4G" -n1 -c4 -t '"'600'"'\nwork\n' \
	'\n#SBATCH -o "a -c 9 #1" --comment=a\\ b --mem-per-cpu=1200M -n1 -c1 -t 01:45:00\nwork\n'
patches "no final newline after a command" 3 '\n#SBATCH -c4\nwork' "\n#SBATCH -c1\n${ADDED}work"
patches "no final newline after a directive" 3 '\n#SBATCH -n1' "\n#SBATCH -n1\n$ADDED"
patches "a directive after a command is dead" 3 '\nwork\n#SBATCH --mem-per-cpu=4G\n' "\n${ADDED}work\n#SBATCH --mem-per-cpu=4G\n"
# shellcheck disable=SC2016 # for the job's shell
patches "an option whose variable the script reads" 3 '\nwork $SLURM_CPUS_PER_TASK\n' \
	"\n#SBATCH --cpus-per-task=1\n${ADDED}work \$SLURM_CPUS_PER_TASK\n"
patches "unused tasks" 3 '\n#SBATCH --ntasks-per-node=4 --mem=16G -t 600\nwork\n' \
	'\n#SBATCH --ntasks-per-node=1 --mem=1250M -t 01:45:00\nwork\n'
patches "mpirun keeps its tasks" 3 '\n#SBATCH -n4 --mem=16G -t 600\nmpirun work\n' '\n#SBATCH -n4 --mem=1250M -t 01:00:00\nmpirun work\n'
patches "srun keeps its own request" 3 '\n#SBATCH -c4 --mem=16G -t 600\nsrun -c4 --mem=16G work\n' \
	'\n#SBATCH -c4 --mem=16G -t 01:00:00\nsrun -c4 --mem=16G work\n'
patches "even on a continued line" 3 '\n#SBATCH -c4 --mem=16G -t 600\nsrun \\\n -c "4" --mem=16G work\n' \
	'\n#SBATCH -c4 --mem=16G -t 01:00:00\nsrun \\\n -c "4" --mem=16G work\n'
patches "GPUs that are not on record keep their CPUs" 3 '\n#SBATCH --gres=gpu:2 -c4 --mem=16G -t 600\nwork\n' \
	'\n#SBATCH --gres=gpu:2 -c4 --mem=1250M -t 01:00:00\nwork\n'
patches "a warning signal gets its time" 3 '\n#SBATCH -n4 --signal=B:USR1@1800 --mem=16G -t 600\nmpirun work\n' \
	'\n#SBATCH -n4 --signal=B:USR1@1800 --mem=1250M -t 01:30:00\nmpirun work\n'
script='my job.sh'
patches "the script settles the form, even with a blank in its name" 4 '\n#SBATCH --mem-per-cpu=4G -t 60\nwork\n' \
	'\n#SBATCH --mem-per-cpu=8G -t 60\nwork\n'

run invented --same-input --patch "$script" 8
assert_status "a pending job has no patch" 5
run invented --same-input --patch missing.sh 1
assert_status "a missing script is an error" 4
assert_contains "that names it" "$err" missing.sh
for fault in 'CR alone:#!/bin/bash\r#SBATCH --mem=16G\rjava -Xmx15G a\r' 'byte-order mark:\xef\xbb\xbf#!/bin/bash\n' \
	'DOS line ends:#!/bin/bash\nsrun \\\r\n -c4 work\r\n' 'not plain text:#\0!\0' 'starts with #!:work\n'; do
	printf %b "${fault#*:}" >"$script"
	run invented --same-input --patch "$script" 1
	assert_matches "a script is refused with '${fault%%:*}'" "$status:$out:$err" "^4::.*${fault%%:*}"
done

# refuses JOB DIRECTIVES COMMAND WORDS
refuses() {
	printf '#!/bin/bash\n#SBATCH %b\n%s\n' "$2" "$3" >"$script"
	run invented --same-input --patch "$script" "$1"
	assert_status "'$2' is not the script of job $1" 5
	assert_equal "so there is no diff" "$status:$out" 5:
	assert_contains "and the contradiction is named" "$err" "$4"
}

invent 11 memory=1Gn held=1000
invent 12 cpus=8 memory=4Gc held=1000
refuses 1 '-N 8 --ntasks-per-node=32 --mem=200G' 'srun work' '8 nodes, but the job had 1 node'
refuses 1 '-N 2-4' work '2 nodes'
refuses 1 '-n 64' work '64 tasks, but the job had 4 CPUs'
refuses 11 '-n 4' 'srun work' '4 tasks, but the job had 1 CPU'
refuses 12 '-c 2 --mem-per-cpu=4G' work '2 CPUs, but the job had 8 CPUs'
refuses 1 '-c 4\n#SBATCH hetjob\n#SBATCH -n 2' 'srun a : b' heterogeneous
refuses 1 '-c 4\n#SBATCH packjob' work heterogeneous
refuses 1 '-a 1-100 -c 4' work 'an array'
patches "a range of nodes" 1 '\n#SBATCH -N 1-2 -n1 -c4 --mem=16G -t 600\nwork\n' \
	'\n#SBATCH -N 1-2 -n1 -c1 --mem=1250M -t 01:45:00\nwork\n'
patches "a job that may have been run under --advise" 11 '\n#SBATCH -n4 -c2 --mem=16G -t 600\nwork\n' \
	'\n#SBATCH -n4 -c2 --mem=1G -t 01:00:00\nwork\n'

refuses 1 '--job-name=germline -c 4' work "named 'germline', but this one is named 'work'"
refuses 1 '-c 4\n#PBS -l mem=16gb' work 'line 3'
refuses 1 '-c 4' $'work\n#BSUB -W 10:00' 'line 4'
patches "#PBS lines that sbatch ignores" 1 '\n#SBATCH --ignore-pbs -c4\n#PBS -l mem=1gb\nwork\n' \
	"\n#SBATCH --ignore-pbs -c1\n$ADDED#PBS -l mem=1gb\nwork\n"

# keeps COMMAND WHAT DIRECTIVES: the command, on line 3, keeps that resource, and the patch leads to those directives.
keeps() {
	printf '#!/bin/bash\n#SBATCH -c4 --mem=16G\n%s\n' "$1" >"$script"
	run invented --same-input --patch "$script" 1
	assert_contains "'$1' keeps $2" "$(patch -s -o - "$script" <"$scratch/out"; echo "$status")" "#SBATCH $3"$'\n#SBATCH --time'
	assert_contains "and its line is named" "$err" "the $2 kept, as line 3"
}
keeps 'java -Xmx15G -jar a.jar' 'memory is' '-c1 --mem=16G'
# shellcheck disable=SC2016 # for the job's shell
keeps 'work --buffer $((SLURM_MEM_PER_NODE - 2048))' 'memory is' '-c1 --mem=16G'
keeps 'work --threads 4' 'CPUs are' '-c4 --mem=1250M'
keeps '#SBATCH --tres-per-task=cpu=4' 'CPUs are' '--tres-per-task=cpu=4'

# array TASK...: its advice, from a paste of those tasks.
array() {
	local INVENTED=$scratch/array.psv
	forget_jobs
	for task; do invent "20_$task" memory=16Gn held=1000; done
	invented --advise 20 2>&1
	invented --same-input --advise 20 2>&1
}
assert_lacks "a whole array is lowered" "$(array 1 2 3 4)" --mem=16G
assert_lacks "and so is one with a stride" "$(array 0 10 20 30)" --mem=16G
assert_equal "but not one with a gap" "$(array 1 2 4 5 | grep -c -e --mem=16G -e 'only some')" 4

cat >layout.psv <<'END'
JobID|State|Elapsed|Timelimit|NNodes|NTasks|AllocCPUS|ReqMem|TotalCPU|MaxRSS|AveRSS|SubmitLine
1|COMPLETED|00:50:00|01:00:00|2||8|1000Mn|06:00:00|||srun -N2 --ntasks-per-node=4 work
1.0|COMPLETED|00:50:00||2|8|8|1000Mn|06:00:00|170M|170M|srun -N2 --ntasks-per-node=4 work
END
assert_near "srun's own layout puts four tasks of 170M on a node" "$("$JEFF" --from-sacct layout.psv -nP -o NodeMemEff 2>/dev/null)" 68 0.1

script=job.sh
# submitted_with OPTIONS: every job gets this submit line.
cp "$INVENTED" unsubmitted
submitted_with() { sed "1s/\$/|SubmitLine/; 2,\$s/\$/|sbatch $1 job.sh/" unsubmitted >"$INVENTED"; }

submitted_with '--ntasks=1 --cpus-per-task=1 --mem=1G --time=01:00:00'
patches "a job that was run under --advise" 11 '\n#SBATCH -N1 -n4 -c2 --mem=16G -t 600\nsrun -n1 work\n' \
	'\n#SBATCH -N1 -n1 -c1 --mem=1G -t 01:00:00\nsrun -n1 work\n'
submitted_with --parsable
patches "the cluster's defaults are not written out" 5 '\nwork\n' '\nwork\n'
refuses 11 '-n 4' work '4 tasks'
submitted_with '-N1 -n4'
refuses 1 '-N 8' 'srun work' '8 nodes'
refuses 1 '-n 64' 'mpirun work' '64 tasks, but the job had 4 tasks'
submitted_with -c4
refuses 1 '-c 2 --gpus=1' work '2 CPUs, but the job had 4 CPUs'

cat >"$INVENTED" <<'END'
JobID|State|Elapsed|Timelimit|NNodes|NTasks|AllocCPUS|ReqMem|TotalCPU|MaxRSS|SubmitLine
1|COMPLETED|00:50:00|01:00:00|2||4|4Gn|03:00:00||sbatch -N2 job.sh
1.batch|COMPLETED|00:50:00||1|1|2|4Gn|00:00:01|10M|
1.0|COMPLETED|00:50:00||2|4|4|4Gn|03:00:00|1500M|
2|COMPLETED|00:50:00|01:00:00|2||4|4Gn|03:00:00||sbatch job.sh
2.batch|COMPLETED|00:50:00||1|1|2|4Gn|00:00:01|10M|
2.0|COMPLETED|00:50:00||2|4|4|4Gn|03:00:00|1500M|
END
patches "nodes from the command line are restated" 1 '\n#SBATCH -N1 --ntasks-per-node=2 --mem=4G -t 60\nsrun work\n' \
	'\n#SBATCH -N2 --ntasks-per-node=2 --mem=4G -t 60\nsrun work\n'
refuses 2 '-N1 --ntasks-per-node=2' 'srun work' '1 node, but the job had 2 nodes'
refuses 2 -n1 'srun work' '1 task, but the job had 2 nodes'
