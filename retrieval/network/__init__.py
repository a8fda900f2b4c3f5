"""How other hosts are reached, alike for git and for HTTP clients."""
