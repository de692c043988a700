#!/bin/bash
# Scans genomes in a Slurm job array. Task N takes argument N and every thousandth
# after it, since Slurm's default limit is 1,000 tasks.
#
#   genomes=(genomes/*.fa.gz)
#   sbatch --array="1-$((${#genomes[@]} < 1000 ? ${#genomes[@]} : 1000))" array.sbatch "${genomes[@]}"
#
# NAME.fa.gz gives results/NAME.bed, .json and .html, or nothing if it fails.
# CPGSCAN_MODEL chooses the model, and CPGSCAN_TASKS another number than 1,000.
# cpgscan must be on the PATH.
#
#SBATCH --job-name=cpgscan
#SBATCH --cpus-per-task=2
#SBATCH --mem=512M
#SBATCH --time=30
#SBATCH --output=cpgscan-%A_%a.log
set -euo pipefail

report_error() {
	echo "array.sbatch: $*" >&2
	return 2
}

# set_result_prefix PATH sets prefix to the path of its results, without their suffixes.
set_result_prefix() {
	prefix=results/${1##*/}
	for suffix in gz bgz zst xz bz2 fa fna fasta 2bit; do prefix=${prefix%."$suffix"}; done
}

scan_genome() {
	set_result_prefix "$1"
	if [[ ${collision_by_prefix[$prefix]:-} ]]; then
		report_error "${genome_by_prefix[$prefix]} and ${collision_by_prefix[$prefix]}" \
			"would both write $prefix.bed; rename one"
	elif [[ ! -e $1 ]]; then
		report_error "$1 is missing; any results of it are kept"
	else
		# An earlier result must not be mistaken for this one.
		rm -f "$prefix".{bed,json,html} &&
			cpgscan --model "${CPGSCAN_MODEL:-auto}" -o "$prefix.bed" \
				--stats "$prefix.json" --report "$prefix.html" -- "$1"
	fi
}

tasks=${CPGSCAN_TASKS:-1000}
[[ $tasks =~ ^[1-9][0-9]{0,8}$ ]] || report_error "CPGSCAN_TASKS must be an integer >= 1, not '$tasks'"
tasks=$((tasks < $# ? tasks : $#))
task=${SLURM_ARRAY_TASK_ID:-0}
((1 <= task && task <= tasks)) || report_error "submit these $# genomes with --array=1-$tasks; this is task $task"

declare -A genome_by_prefix collision_by_prefix
for genome; do
	set_result_prefix "$genome"
	[[ ${genome_by_prefix[$prefix]:=$genome} == "$genome" ]] || collision_by_prefix[$prefix]=$genome
done

mkdir -p results
status=0
for ((i = task; i <= $#; i += tasks)); do
	scan_genome "${!i}" || status=$?
done
exit "$status"
