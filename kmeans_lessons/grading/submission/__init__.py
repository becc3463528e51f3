"""From a file to the learner's cells, in order, among the lesson's tests. Nothing is run here.

``reading`` turns bytes into cells, with ``scripts`` for a ``.py`` export. ``matching`` finds the
lesson's cells among them, and ``program`` lists what to run. ``answers`` gathers what a marker
sees, with ``written``, and is the way in. For the learner, ``damage`` says what has become of the
lesson's cells, and ``restoring`` puts them back.
"""
