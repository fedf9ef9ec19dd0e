"""What every layer runs on: the block driver, kernels, errors and whole-file writes."""
