"""What contents tell when they are compared: changes, their kinds, keys and volatility."""
