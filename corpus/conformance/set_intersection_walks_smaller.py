# Intersection walks the smaller set and keeps its keys.
# cpython
print({1, 2}.intersection({1.0}), {1}.intersection({1.0, 2.0}), {1}.intersection([1.0]))
