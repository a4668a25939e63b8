"""Kubernetes: its client program, its objects and the vendors' label conventions."""
