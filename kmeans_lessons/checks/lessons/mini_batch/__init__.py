"""Exercises of lesson 5: mini-batch k-means."""
