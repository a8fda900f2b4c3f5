"""The doors: the command and the HTTP API. Reads the settings and wires the rest."""
