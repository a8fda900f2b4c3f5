"""Takes in other tools' findings."""
