"""`python -m host` serves the API and the built page, to this computer only."""

import argparse
import contextlib
import socket
from pathlib import Path

import uvicorn
from fastapi.staticfiles import StaticFiles

from host.web import app

PAGE = Path(__file__).resolve().parents[1] / "ui" / "dist"

parser = argparse.ArgumentParser(prog="python -m host")
parser.add_argument("--port", type=int, default=0, help="by default, any that is free")
port = parser.parse_args().port

if not PAGE.is_dir():
    parser.exit(1, "The page is not built. Run `npm ci && npm run build` in ui/.\n")
app.mount("/", StaticFiles(directory=PAGE, html=True))

try:
    listener = socket.create_server(("127.0.0.1", port))
except (OSError, OverflowError) as error:
    parser.exit(1, f"Cannot listen on port {port}: {error}\n")

print(f"Workbench is at http://127.0.0.1:{listener.getsockname()[1]}/ (Ctrl-C stops it)", flush=True)
with contextlib.suppress(KeyboardInterrupt):
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
