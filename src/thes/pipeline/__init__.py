"""Runs the stages of a build, locally or on a cluster."""
