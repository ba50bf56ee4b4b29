"""One short `run` for each job, and nothing else."""
