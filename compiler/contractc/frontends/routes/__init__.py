"""Reads a FastAPI app as routes: `compat` lists its endpoints, and `requests` and `replies` make the IR."""
