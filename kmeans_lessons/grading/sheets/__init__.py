"""Rosters and the grade sheets of Canvas and Moodle."""
