"""One module for each command, whose function `command` typer calls."""
