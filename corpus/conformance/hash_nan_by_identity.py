# A NaN hashes by its identity.
# cpython
nan = float("nan")
seen = {nan: 1, float("nan"): 2}
print(len(seen), seen[nan], float("nan") in seen, hash(nan) == object.__hash__(nan))
