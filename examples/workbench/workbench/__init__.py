"""The backend of a chat assistant for analysts who investigate suspicious payments."""
