"""Exercises of lesson 7: the assumptions of k-means, and the methods that drop them."""
