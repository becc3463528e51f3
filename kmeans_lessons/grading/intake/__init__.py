"""From what an instructor downloaded to one file per student in ``submitted/``."""
