"""Grading a class: intake, repair, confined execution, feedback and export."""
