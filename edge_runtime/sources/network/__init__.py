"""Cameras that are reached over RTSP or HTTP."""
