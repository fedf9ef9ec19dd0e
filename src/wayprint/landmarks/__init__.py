"""Landmarks: tracks as their nearness to fixed places, the choice of those places, and voting."""

from wayprint.landmarks.classifier import LandmarkClassifier
from wayprint.landmarks.features import LandmarkFeatures
from wayprint.landmarks.maps import KINDS, default_scale, feature_map, nearest_points
from wayprint.landmarks.placing import random_landmarks

__all__ = [
    "KINDS",
    "LandmarkClassifier",
    "LandmarkFeatures",
    "default_scale",
    "feature_map",
    "nearest_points",
    "random_landmarks",
]
