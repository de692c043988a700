# For Snakemake 8 and later, with the package snakemake-executor-plugin-slurm.
executor: slurm
jobs: 100
keep-going: true
rerun-incomplete: true
latency-wait: 60
slurm-status-command: squeue # With sacct, the plugin waits forever on a cluster without accounting.
