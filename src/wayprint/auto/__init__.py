"""The automatic classifier."""

from wayprint.auto.classifier import AutoClassifier

__all__ = ["AutoClassifier"]
