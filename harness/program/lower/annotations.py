"""Annotations. Python evaluates none until it is read, so lowering drops them unless a script could tell."""

import _ast as ast

from harness.program.lower.interning import identifiers_in
from harness.program.lower.scopes import Scope
from harness.program.lower.subset import outside

# An annotated attribute gives its class another one, `__annotate_func__`.
_WAYS_TO_SEE_A_NAMESPACE = b"__dict__", b"vars", b"dir", b"metaclass", b"(type)"


class Annotations:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._first_line = 0
        self.counts_garbage = False  # the script uses what `gc.collect()` returns

    def drop(self, annotation: ast.expr, scope: Scope, *, of_variable: bool = False) -> None:
        """The scope is the one in which the annotation would be evaluated."""
        line = annotation.lineno
        if of_variable and scope.is_function:
            return
        if b"__annotat" in self._source:
            raise outside(line, "an annotation that the script reads")
        if of_variable and scope.is_class and any(way in self._source for way in _WAYS_TO_SEE_A_NAMESPACE):
            raise outside(line, "an annotated attribute in a script that looks into classes")
        for name in identifiers_in(annotation):
            if scope.owner(scope.mangle(name)).is_function:
                raise outside(line, f"an annotation that keeps the local variable '{name}' alive")
        self._first_line = self._first_line or line

    def finish(self) -> None:
        """The function that would evaluate them is an object too."""
        if self._first_line and self.counts_garbage:
            raise outside(self._first_line, "an annotation in a script that counts garbage")
