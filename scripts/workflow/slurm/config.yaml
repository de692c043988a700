# For Snakemake 7. Later versions read config.v8+.yaml instead.
slurm: true
jobs: 100
keep-going: true
rerun-incomplete: true
latency-wait: 60
max-status-checks-per-second: 1 # Snakemake's default is one job in half a minute.
