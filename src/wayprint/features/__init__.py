"""Tracks as rows of named numbers: motion, endpoints, extent, shape, patterns and aspects."""

from wayprint.features.aspects import AspectFeatures
from wayprint.features.endpoints import EndpointFeatures
from wayprint.features.extent import ExtentFeatures
from wayprint.features.motion import MotionFeatures
from wayprint.features.patterns import PatternFeatures
from wayprint.features.shape import ShapeFeatures

__all__ = [
    "AspectFeatures",
    "EndpointFeatures",
    "ExtentFeatures",
    "MotionFeatures",
    "PatternFeatures",
    "ShapeFeatures",
]
