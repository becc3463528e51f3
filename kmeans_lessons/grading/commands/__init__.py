"""The commands, each of which calls the stages in order: ``grade``, ``export`` and ``check``."""
