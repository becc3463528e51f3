"""Exercises of lesson 10: a whole study, from the question to the saved rows."""
