# Needs snakemake-executor-plugin-slurm, and the output folder on a file system that the nodes share.
# The rules declare their own threads, memory and time; memory and time double with a retry.
executor: slurm
jobs: 100
latency-wait: 60
retries: 1
