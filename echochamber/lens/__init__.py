"""Word counts to axes, and axes to positions."""
