"""Feature weighting, similarity measures and nearest-neighbour search."""
