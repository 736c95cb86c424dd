"""One module a command: its `SUMMARY`, `EXAMPLE` and `add_arguments`, and `main`, which gives the status."""
