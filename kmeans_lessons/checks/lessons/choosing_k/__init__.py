"""Exercises of lesson 4: choosing the number of clusters."""
