"""Exercises of lesson 3: random starts, restarts, k-means++ and swaps."""
