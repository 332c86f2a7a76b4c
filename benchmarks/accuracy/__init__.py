"""The parts of `make accuracy`, which run_accuracy.py starts."""
