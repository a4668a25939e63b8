"""The user's own options of sbatch, srun and salloc: checking them, reading them into the need, and writing them."""
