"""From scores to what people read.

``summary`` writes each student's ``feedback`` and the class ``report``, which ``render`` fills
from ``templates/``. ``table`` is the plain CSV of grades, and ``sheet`` fills in an LMS's own.
"""
