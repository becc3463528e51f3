"""Results in nbgrader's own gradebook and ``autograded/`` folder."""
