"""The stages behind `read_table`: a file's cells, the table among them, then typed columns.

``delimited`` and ``workbook`` give a ``grid``. ``header``, ``body`` and ``totals`` find the
table in it. ``dtypes`` makes each column numbers or text. Where a file can be read in two
ways, a stage raises ValueError naming the line and the option that settles it.
"""
