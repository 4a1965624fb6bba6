"""When two moving, spinning shapes first touch, and how: a miss is a proof, and a hit is a tight bracket.

The modules `linear`, `solver`, `world` and `testing` come with this one. `strategies` needs Hypothesis, and
`dask` needs Dask.
"""

from . import _core, linear, solver, testing, world
from ._batch import Bodies, Impacts, Queries, Shapes, time_of_impact_batch
from ._budget import Budget
from ._chebyshev import ChebyshevFunction, SampledExtrema, SampledRoots
from ._core import Error
from ._expression import Expression
from ._pictures import Picture, plot, plot_roots
from ._queries import Body, Query, find_events, time_of_impact
from ._results import Contact, Event, Feature, Features, Impact, State, Status, Timeline, Touch, Transition
from ._roots import Extrema, Extremum, Root, Roots, Singularity, find_extrema, find_roots
from ._shapes import Part, Shape

__version__ = _core.version

__all__ = [
    "Bodies",
    "Body",
    "Budget",
    "ChebyshevFunction",
    "Contact",
    "Error",
    "Event",
    "Expression",
    "Extrema",
    "Extremum",
    "Feature",
    "Features",
    "Impact",
    "Impacts",
    "Part",
    "Picture",
    "Queries",
    "Query",
    "Root",
    "Roots",
    "SampledExtrema",
    "SampledRoots",
    "Shape",
    "Shapes",
    "Singularity",
    "State",
    "Status",
    "Timeline",
    "Touch",
    "Transition",
    "find_events",
    "find_extrema",
    "find_roots",
    "linear",
    "plot",
    "plot_roots",
    "solver",
    "testing",
    "time_of_impact",
    "time_of_impact_batch",
    "world",
]
