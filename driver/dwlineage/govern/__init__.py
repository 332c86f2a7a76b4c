"""Governance: load the facts of usage and schedule, and put what SQL makes of them in words."""
