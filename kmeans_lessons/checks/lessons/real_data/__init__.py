"""Exercises of lesson 6: preparing a real table, and judging its clusters."""
