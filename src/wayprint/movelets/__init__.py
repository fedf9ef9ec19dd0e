"""MasterMovelets: the pieces of tracks that tell classes apart, as features and as a classifier."""

from wayprint.movelets.classifier import MoveletClassifier
from wayprint.movelets.features import MoveletFeatures

__all__ = ["MoveletClassifier", "MoveletFeatures"]
