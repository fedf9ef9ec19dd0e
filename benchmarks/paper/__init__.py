"""The experiments of *Classifying Spatial Trajectories*, made from wayprint's public parameters."""
