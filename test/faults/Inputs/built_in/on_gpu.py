"""on_gpu.py LIBRARY: runs the checks of host_calls.cu with the real driver."""

import ctypes
import sys

library = ctypes.CDLL(sys.argv[1])
library.kb_last_error.restype = ctypes.c_char_p
line = library.first_wrong_line()
if library.kb_last_status() != 0:
    sys.exit(library.kb_last_error().decode())
sys.exit(f"host_calls.cu:{line} is wrong" if line else 0)
