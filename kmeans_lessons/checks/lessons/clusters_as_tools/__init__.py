"""Exercises of lesson 9: clusters as a step towards something else."""
