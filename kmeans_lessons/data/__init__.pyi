from .datasets import ellipsoid_labels as ellipsoid_labels
from .datasets import load_blobs as load_blobs
from .datasets import load_ellipsoids as load_ellipsoids
from .datasets import load_gapminder as load_gapminder
from .datasets import load_penguins as load_penguins
from .datasets import load_photo as load_photo
from .datasets import nine_points as nine_points
from .datasets import path as path
