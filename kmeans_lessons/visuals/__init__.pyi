from .clusters import plot_cells as plot_cells
from .clusters import plot_clusters as plot_clusters
from .clusters import plot_curve as plot_curve
from .clusters import plot_round as plot_round
from .style import PALETTE as PALETTE
from .style import panels as panels
from .style import show as show
from .widgets import explore_rounds as explore_rounds
