"""Settings for nbgrader's own commands, for Formgrader and for `kmeans-lessons`.

The defaults are in kmeans_lessons/course/config.py: lessons go from solutions/ to notebooks/,
a warning costs no marks, and feedback shows no hidden test. Add your own settings after the merge.
"""

from contextlib import suppress
from pathlib import Path

from kmeans_lessons.course.config import default_config

c = get_config()  # noqa: F821
c.merge(default_config(Path(__file__).parent))

# Released and submitted work passes through exchange/, beside this file. On a shared server,
# choose a folder that students can reach, outside the one that holds solutions/:
# c.Exchange.root = "/srv/nbgrader/exchange"

# Formgrader offers no Release button until the folder exists.
with suppress(OSError):
    Path(c.Exchange.root).mkdir(exist_ok=True)
