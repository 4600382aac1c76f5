# The ExecuTorch kernels.
