"""Tracks as rows of named numbers: motion, endpoints, shape, places and aspects."""

from wayprint.features.endpoints import EndpointFeatures
from wayprint.features.motion import MotionFeatures

__all__ = ["EndpointFeatures", "MotionFeatures"]
