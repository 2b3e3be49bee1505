"""Networks in NumPy, which run without torch, and the files that hold them."""
