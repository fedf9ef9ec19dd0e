"""The container, the way from tables to tracks, and the geometry of plane and globe."""

from wayprint.trajectories.arrays import as_trajectories
from wayprint.trajectories.aspects import Aspect
from wayprint.trajectories.container import Trajectories
from wayprint.trajectories.joining import concatenate
from wayprint.trajectories.recipe import Recipe, Remark

__all__ = ["Aspect", "Recipe", "Remark", "Trajectories", "as_trajectories", "concatenate"]
