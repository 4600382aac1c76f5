# The autotuner.
