"""The labelled windows that `teach` and `train` learn from, and the cache behind them."""
