"""Exercises of lesson 1: centroids, and scikit-learn's KMeans from the outside."""
