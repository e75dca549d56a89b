"""What to compile and how, from `[tool.contractc]`, `contractc.toml` or the command line."""

from contractc.config.files import find_config, read_config
from contractc.config.settings import AcceptedLoss, Settings, Target
from contractc.config.tables import validated

__all__ = ["AcceptedLoss", "Settings", "Target", "find_config", "read_config", "validated"]
