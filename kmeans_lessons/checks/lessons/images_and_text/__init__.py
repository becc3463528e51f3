"""Exercises of lesson 8: colours, digits and documents as points."""
