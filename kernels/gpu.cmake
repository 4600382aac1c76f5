# The GPU kernels.
