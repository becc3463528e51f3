"""``python -m kmeans_lessons`` is the ``kmeans-lessons`` command."""

import sys

from kmeans_lessons.cli import main

if __name__ == "__main__":
    sys.exit(main())
