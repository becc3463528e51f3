"""From a download to one file for each person.

``download`` is the way in. ``files`` lists and unzips. ``layouts`` decides whose each file is,
from the names that ``lms`` reads. ``attempts`` chooses among a person's files, and ``submitted``
keeps them. ``students`` says who a person is, ``roster`` reads a class list, and ``pairing``
joins the two.
"""
