"""The user's command: what it says of the need, and the shell that starts it."""
