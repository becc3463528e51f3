"""The course as files.

``lessons`` finds them, and ``assignment`` is the model of one. ``build`` makes each
``learner_copy``, guarded by ``markers``, ``leaks`` and ``work``. ``release`` packs a handout,
``sample`` a class to try grading on, and ``outputs`` refreshes the solutions. ``workspace``,
``lab`` and ``progress`` serve a learner. ``config`` and ``stock`` plug into nbgrader.
"""
