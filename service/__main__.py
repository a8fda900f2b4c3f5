"""Runs the command: `python -P -m service`."""

from service.cli.main import main

main()
