"""Slurm's output as people paste it: among prompts and remarks, quoted, cut to a width or wrapped."""
