"""One module a command, each with `main(options)`, which gives the exit status."""
