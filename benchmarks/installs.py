"""Installs revmend as users do, runs it outside the checkout, and gives its size and start-up.

    python benchmarks/installs.py python3.11 python3.13

Each Python gets a wheel that is built here, and `pip install git+file://...`, which takes the last
commit. The script fails if `demo` or `serve` does. The times are only reported.
"""

import argparse
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MEGABYTE = 1024 * 1024
HELP_RUNS = 11
START_SECONDS = 60
ROUTES = ("/readyz", "/metrics", "/docs", "/", "/ui/static/revmend.css")
PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="+", metavar="PYTHON")
    pythons = parser.parse_args().pythons
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, *PIP, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT], check=True
        )
        (wheel,) = Path(scratch).glob("*.whl")
        print(f"The wheel has {wheel.stat().st_size / MEGABYTE:.1f} MB.")
        for python in pythons:
            for name, source in (("wheel", str(wheel)), ("git", f"git+{ROOT.as_uri()}")):
                with tempfile.TemporaryDirectory() as folder:
                    print(f"{name:<6}{try_install(python, source, Path(folder))}", flush=True)


def try_install(python: str, source: str, folder: Path) -> str:
    programs = folder / "environment" / "bin"
    subprocess.run([python, "-m", "venv", programs.parent], check=True)
    empty = size_of(programs.parent)
    subprocess.run([programs / "python", *PIP, "install", source], check=True)
    size = (size_of(programs.parent) - empty) / MEGABYTE
    user = User(programs / "revmend", folder)
    user.check_demo()
    user.check_serve()
    version = user.output(programs / "python", "--version").strip()
    seconds = user.median_seconds(user.revmend, "--help")
    bare = user.median_seconds(programs / "python", "-c", "pass")
    return (
        f"{version}: demo and serve work; {size:.0f} MB; --help takes {seconds:.2f} s, "
        f"{seconds / bare:.0f} times a bare Python's start"
    )


def size_of(folder: Path) -> int:
    return sum(file.lstat().st_size for file in folder.rglob("*"))


class User:
    """Has nothing but an empty home folder and the installed command."""

    def __init__(self, revmend: Path, home: Path) -> None:
        self.revmend = revmend
        self._home = home
        self._environment = {"HOME": str(home), "PATH": os.environ["PATH"]}

    def output(self, *command: str | Path) -> str:
        done = subprocess.run(
            command, cwd=self._home, env=self._environment, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"{command} exited with {done.returncode}:\n{done.stderr}")
        return done.stdout

    def median_seconds(self, *command: str | Path) -> float:
        times = []
        for _ in range(HELP_RUNS):
            started = time.perf_counter()
            self.output(*command)
            times.append(time.perf_counter() - started)
        return statistics.median(times)

    def check_demo(self) -> None:
        review = self.output(self.revmend, "demo")
        if "CWE-89" not in review:
            sys.exit(f"The demo found no SQL injection:\n{review}")

    def check_serve(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = [self.revmend, "serve", "--port", str(port)]
        with (
            tempfile.TemporaryFile("w+") as log,
            subprocess.Popen(command, cwd=self._home, env=self._environment, stderr=log) as server,
        ):
            try:
                for route in ROUTES:
                    fetch_once_up(f"http://127.0.0.1:{port}{route}", server)
            except urllib.error.URLError as error:
                log.seek(0)
                sys.exit(f"serve failed at {route}: {error}\n{log.read()}")
            finally:
                server.terminate()
        if server.returncode:
            sys.exit(f"serve exited with {server.returncode}.")


def fetch_once_up(url: str, server: subprocess.Popen[bytes]) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + START_SECONDS
    while True:
        try:
            opener.open(url, timeout=START_SECONDS).close()
            return
        except urllib.error.URLError as error:
            is_starting = isinstance(error.reason, ConnectionRefusedError) and server.poll() is None
            if not is_starting or time.monotonic() > deadline:
                raise
        time.sleep(0.1)


if __name__ == "__main__":
    main()
