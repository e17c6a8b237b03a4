"""Fractional-order Horn-Schunck optical flow (Yu et al. 2022, equations 6 and 11)."""

from edge_runtime.flow.solver import FlowSolver, fractional_flow
from edge_runtime.settings import ACCURATE_FLOW, FlowSettings

__all__ = ["ACCURATE_FLOW", "FlowSettings", "FlowSolver", "fractional_flow"]
