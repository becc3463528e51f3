"""The stages behind `read_table`.

``grid``      a file's records; a regular CSV file stays as bytes, for pandas' C parser
``workbook``  the grid of a sheet, and its number formats
``layout``    which records are the header, the table, and the notes and totals around it
``columns``   which columns are numbers, and under which decimal mark
``cells``     what one cell holds: a gap, a number or a word

Where a file can be read in two ways, a stage raises ValueError naming the line and the option
that settles it.
"""
