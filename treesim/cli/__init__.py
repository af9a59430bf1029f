"""The command line: its flags, and one module a command."""
