"""Time the clustering package beside its peers: ``python -m benchmarks.clustering --help``."""
