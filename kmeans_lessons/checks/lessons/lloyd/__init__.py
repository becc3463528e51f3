"""Exercises of lesson 2: Lloyd's algorithm from scratch."""
