"""Everything that `run` can be told, whether by flags, the environment or a TOML file."""

from edge_runtime.config.camera import ENGINES, Area, Config, Preview
from edge_runtime.config.loading import SECRET_VARIABLES, load_config, load_configs
from edge_runtime.config.outputs import Command, Mqtt, Output, Webhook

__all__ = [
    "ENGINES",
    "SECRET_VARIABLES",
    "Area",
    "Command",
    "Config",
    "Mqtt",
    "Output",
    "Preview",
    "Webhook",
    "load_config",
    "load_configs",
]
