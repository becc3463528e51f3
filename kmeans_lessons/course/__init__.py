"""The course as files: finding lessons, building and releasing them, and a work folder."""
