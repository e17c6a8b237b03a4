"""What `jit.kernel` changes in numba, to keep a first start short and the cache fresh."""
