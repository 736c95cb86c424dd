"""From a candidate to a stored finding with its repro."""
