"""An embedding projector: an interactive 2-D scatter plot of word vectors.

Python computes the projections and query results (widget.py, queries.py). In the browser, view.js
binds the controls to a ScatterPlot (scatter_plot.js), which has a renderer, a label layout and
input handlers. static_figure.py and html_export.py produce the versions that need no kernel.
"""

from glove_edu.widgets.projector.widget import Projector

__all__ = ["Projector"]
