"""Start the server, open the browser, and end."""

import contextlib
import os
import secrets
import socket
import sys
import threading
import webbrowser
from concurrent import futures
from pathlib import Path

import uvicorn

from hullfire.core.errors import HullfireError
from hullfire_app.guard import LOOPBACK, Guard
from hullfire_app.opening import open_path
from hullfire_app.private_folder import private_folder
from hullfire_app.routes import application
from hullfire_app.syntax import SyntaxWriter
from hullfire_app.window import Window

# Long enough to reopen a tab that was closed by mistake.
IDLE_SECONDS = 600.0
_WATCH_SECONDS = 0.25
_LAST_PORT = 65_535


def serve(file: Path | None, *, port: int, open_browser: bool, command_line: SyntaxWriter) -> None:
    """Serve until the user quits, or no tab has been open for a while.

    `command_line` is passed in because only the command line knows its own spelling.
    """
    with _listening(port) as listener, private_folder() as folder:
        window = Window(folder, command_line)
        if file:
            window.first_file = open_path(window.sources, file)
        port, key = listener.getsockname()[1], secrets.token_urlsafe(24)
        address = f"http://{LOOPBACK}:{port}/{key}/"
        config = uvicorn.Config(
            Guard(application(window, key), port, key),
            loop="asyncio",
            http="h11",
            ws="websockets-sansio",
            # A sleeping tab answers no pings, and is still open.
            ws_ping_interval=None,
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=1,
        )
        print(f"hullfire is open at {address}", flush=True)
        print("To end it, choose Quit there or press Ctrl-C here.", flush=True)
        if open_browser:
            _open_browser(address, window)
        try:
            _serve_until_ended(uvicorn.Server(config), listener, window)
        finally:
            window.close()


def _listening(port: int) -> socket.socket:
    if not 0 <= port <= _LAST_PORT:
        raise HullfireError(f"The port must be a number from 1 to {_LAST_PORT}, not {port}.")
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise HullfireError(
            f"Cannot use port {port}: it is taken or reserved. Choose another, or leave the port "
            "out to get a free one."
        ) from error
    # Connections inherit this. Without it, a small message can wait 40 ms for the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _serve_until_ended(server: uvicorn.Server, listener: socket.socket, window: Window) -> None:
    # The server gets a thread, since it would take an interrupt for the failure of one request.
    with futures.ThreadPoolExecutor(1) as thread:
        try:
            serving = thread.submit(server.run, [listener])
            while not (serving.done() or window.quitting or window.seconds_alone() > IDLE_SECONDS):
                with contextlib.suppress(OSError):
                    os.utime(window.folder)
                futures.wait([serving], _WATCH_SECONDS)
        finally:
            server.should_exit = True
    serving.result()


def _open_browser(address: str, window: Window) -> None:
    target = address
    if sys.platform == "linux":
        # Here every user can read a browser's command line, so the key goes through a file. It
        # lies in the home folder because a browser from a snap can read no other.
        signpost = Path.home() / f"hullfire-{secrets.token_hex(6)}.html"
        try:
            signpost.touch(0o600, exist_ok=False)
            signpost.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', "ascii")
        except OSError:
            return
        window.signpost, target = signpost, signpost.as_uri()
    # Some browsers keep the call waiting until they close.
    threading.Thread(target=webbrowser.open, args=[target], daemon=True).start()
