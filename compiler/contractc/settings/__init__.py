"""What to compile and how, whether the config, the command line or a caller said so."""

from contractc.settings.choices import AcceptedLoss, Settings, Target
from contractc.settings.tables import validated

__all__ = ["AcceptedLoss", "Settings", "Target", "validated"]
