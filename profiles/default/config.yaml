# Snakemake applies this profile by itself whenever it runs this workflow.

# One broken study does not stop the others.
keep-going: true
show-failed-logs: true

# Digests in the paths say what is stale, and every output appears whole or not at all. The workflow
# holds a lock of its own, which ends with its process. So a killed run leaves nothing to unlock.
rerun-triggers: [mtime]
drop-metadata: true
ignore-incomplete: true
nolock: true

# The default scheduler starts a solver for every decision.
scheduler: greedy

# A study has only a few jobs, and the rate limit's timer adds a second to every run.
max-jobs-per-timespan: 100/0s
