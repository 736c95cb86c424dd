"""Scripts that show a fault with no objfuzz. Each exits 0 once it is fixed, even if the fix raises."""

import ast
import copy
import itertools
import re
import sys
import textwrap
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from harness.subjects.module import readable
from harness.subjects.module.faults import Fault
from harness.subjects.module.interpreter import INSIDE

_LARGE = 20000  # as in fuzzers/module/breed/draft.h
# The C library unmaps a freed block only if it is large, and a plain stack takes a longer chain.
_LARGER = (400_000, 40_000_000)
_OWN_MODULES = re.compile(r"\bobjfuzz_(laws|samples|setup)\.(\w+)")
_ANY_ERROR = "(Exception, KeyboardInterrupt)"
_MEMORY_LIMIT = "resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))"  # as in server.c
_PLAIN_CLASS = "class Plain:\n    def __init__(self, *args, **keywords): ..."
SHOWN = "objfuzz: "  # starts the message with which a script that does not crash fails


def _indented(lines: str, levels: int = 1) -> str:
    return textwrap.indent(lines or "pass", "    " * levels)


def _joined(*parts: str) -> str:
    return "\n".join(filter(None, parts))


@dataclass(frozen=True)
class _Script:
    imports: frozenset[str]
    definitions: str  # the classes and functions that need no other statement before them
    statements: list[str]
    raises: bool  # a KeyboardInterrupt of its own

    @property
    def errors(self) -> str:
        return _ANY_ERROR if self.raises else "Exception"

    def guarded(self, statements: list[str], handlers: str = "") -> str:
        return _joined(
            "try:", _indented(_joined(*statements)), handlers, f"except {self.errors}:", "    pass"
        )


def _parsed(fault: Fault, *, is_rewritten: bool) -> _Script:
    tree = ast.parse(fault.script)
    imports = {alias.name for node in tree.body if isinstance(node, ast.Import) for alias in node.names}
    tree.body = tree.body[-fault.length :][: fault.statement + 1]
    turns = readable.Turns()
    turns.visit(tree)
    if is_rewritten:
        if fault.check != "twin" and not fault.is_in_teardown:
            readable.UnusedResults(tree).visit(tree)
        readable.Operators().visit(tree)
    raises = "KeyboardInterrupt" in fault.script
    definitions, statements = [], list(turns.definitions)
    for position, node in enumerate(tree.body):
        text = ast.unparse(node).replace("\n\n", "\n")
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not fault.raised >> position & 1:
            definitions.append(text)
        elif fault.raised >> position & 1 and position < len(tree.body) - 1:
            imports.add("contextlib")
            caught = "BaseException" if raises else "Exception"
            statements.append(_joined(f"with contextlib.suppress({caught}):", _indented(text)))
        else:
            statements.append(text)
    return _Script(frozenset(imports), _joined(*definitions), statements, raises)


# ---- For each check, the scripts that may show it ----


def _after_each_harm(script: _Script, statement: str) -> str:
    """Its definitions, with the statement in each hook that does more than return."""
    tree = ast.parse(script.definitions)
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        for block in [function.body, *(node.body for node in function.body if isinstance(node, ast.If))]:
            ends = isinstance(block[-1], ast.Return | ast.Raise)
            if any(not isinstance(node, ast.Return | ast.Raise | ast.If | ast.Pass) for node in block):
                block.insert(len(block) - ends, ast.parse(statement).body[0])
    return ast.unparse(tree).replace("\n\n", "\n")


def _with_guard_pages(script: _Script) -> _Script:
    """They take the place of a large block that was freed, before the next large block can."""
    definitions = _after_each_harm(script, "guards.append(mmap.mmap(-1, 1 << 22, prot=0))")
    return replace(script, definitions=_joined("guards = []", definitions))


def _with_collections(script: _Script) -> _Script:
    """A freed list, tuple, dict or float stays intact on a free list until a collection."""
    statements = [*script.statements[:-1], "gc.collect()", *script.statements[-1:]]
    definitions = _after_each_harm(script, "gc.collect()")
    is_changed = definitions != script.definitions
    return replace(
        script, definitions=definitions, statements=script.statements if is_changed else statements
    )


def _with_subclass_of_list(script: _Script) -> _Script:
    """Its instances never go on a free list."""

    def rewritten(source: str) -> str:
        return ast.unparse(readable.ListSubclass().visit(ast.parse(source))).replace("\n\n", "\n")

    definitions = _joined("class List(list):\n    pass", rewritten(script.definitions))
    return replace(script, definitions=definitions, statements=[*map(rewritten, script.statements)])


def _teardown(script: _Script) -> list[str]:
    names = dict.fromkeys(re.findall(r"\b[vKf]\d+\b", _joined(script.definitions, *script.statements)))
    return [" = ".join([*names, "None"]), "gc.collect()"]


def _crashes(script: _Script) -> Iterator[str]:
    for variant in (script, _with_collections(script), _with_subclass_of_list(script)):
        plain = _joined(variant.definitions, variant.guarded(variant.statements))
        yield plain
        if f"{_LARGE}" in plain:
            yield from (re.sub(rf"\b{_LARGE}\b", f"{size:_}", plain) for size in _LARGER)
        yield _joined(plain, *_teardown(variant))
    guarded = _with_guard_pages(script)
    if f"{_LARGE}" in (plain := _joined(guarded.definitions, guarded.guarded(guarded.statements))):
        yield re.sub(rf"\b{_LARGE}\b", f"{_LARGER[-1]:_}", plain)
    yield _joined(script.definitions, "for _ in range(100):", _indented(script.guarded(script.statements)))


def _errors(script: _Script) -> Iterator[str]:
    passed_on = "except SystemError:\n    raise"
    yield _joined(script.definitions, script.guarded(script.statements, passed_on))
    # An exception that was left set shows at the next call.
    yield _joined(script.definitions, script.guarded([*script.statements, "sorted([])"], passed_on))


def _failing_allocations(script: _Script, fault: Fault) -> Iterator[str]:
    *before, last = script.statements
    failing = ["_testcapi.set_nomemory(count, count + 1)", "try:", _indented(last), "finally:"]
    statements = [*before, *failing, "    _testcapi.remove_mem_hooks()"]
    passed_on = "except SystemError:\n    raise" if fault.check == "errors" else ""
    for start in ([], ["gc.collect()  # empties the free lists"]):
        turn = script.guarded([*statements[: len(before)], *start, *statements[len(before) :]], passed_on)
        yield _joined(script.definitions, "for count in range(150):", _indented(turn))


def _swallowed(script: _Script) -> Iterator[str]:
    noted = re.sub(r"( +)(raise KeyboardInterrupt)", r"\1raised.append(True)\n\1\2", script.definitions)
    *before, last = script.statements
    check = f"assert not raised, '{SHOWN}the KeyboardInterrupt was swallowed'"
    yield _joined(noted, "raised = []", script.guarded([*before, last]), "else:", _indented(check))


def _leaks(script: _Script, fault: Fault) -> Iterator[str]:
    name = fault.counted.removeprefix("builtins.")
    count = f"sys.getrefcount({name})" if name else "sys.getallocatedblocks()"
    body = script.guarded(script.statements)
    whole = _joined(script.definitions, body)
    # A literal is made once, so a reference to it that leaks costs memory only if the code is compiled anew.
    compiled = f'exec("""\n{whole.replace("\\", "\\\\")}\n""")'
    for before, turn in (
        (script.definitions, _indented(body, 2)),
        ("", _indented(whole, 2)),
        ("", f"        {compiled}"),
    ):
        yield _joined(
            before,
            "counts = []",
            "for _ in range(3):",
            "    for _ in range(200):",
            turn,
            "    gc.collect(), sys._clear_internal_caches()",
            f"    counts.append({count})",
            f"assert abs(counts[2] - counts[1]) < 150, f'{SHOWN}{count} went {{counts}}'",
        )


def _laws(script: _Script) -> Iterator[str]:
    yield _joined(script.definitions, script.guarded(script.statements, "except AssertionError:\n    raise"))


def _twins(script: _Script, fault: Fault, names: list[str], twin: str) -> Iterator[str]:
    tops = {name.partition(".")[0] for name in names}
    used = sorted((name for name in script.imports if name.partition(".")[0] in tops), key=len, reverse=True)
    *before, last = script.statements
    value = re.sub(r"^v\d+ = ", "", last)
    exact = (f"objfuzz_laws.outcome({value})", "objfuzz_laws.outcome(error, was_raised=True)")
    is_plain = not re.search(r"an object|\.\.\.|nan", fault.detail)
    for (result, failure), module in itertools.product([(value, "type(error)"), exact][not is_plain :], used):
        body = _joined(script.definitions, *before, f"return {result}")
        attempt = re.sub(rf"\b({'|'.join(map(re.escape, used))})\.(?=\w)", "module.", body)
        yield _joined(
            "def attempt(module):",
            "    try:",
            _indented(re.sub(r"\bglobal v", "nonlocal v", attempt), 2),
            f"    except {script.errors} as error:",
            f"        return {failure}",
            f"ours, twin = attempt({module}), attempt({twin})",
            f"assert ours == twin, f'{SHOWN}{{ours!r}}, but its twin: {{twin!r}}'",
        )


# ---- Making a script stand alone ----


def _copied_function(module: str, name: str) -> str:
    tree = ast.parse((INSIDE / f"objfuzz_{module}.py").read_text())
    functions = (node for node in tree.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    function = copy.deepcopy(next(node for node in functions if node.name == name))
    function.returns = None
    for parameter in function.args.args:
        parameter.annotation = None
    return ast.unparse(function)


def _standing_alone(body: str, imports: set[str], setup: Path | None) -> bytes:
    copies = []
    for module, name in dict.fromkeys(_OWN_MODULES.findall(body)):
        if module != "setup":
            copies.append(_copied_function(module, name))
        elif setup:
            with tokenize.open(setup) as file:
                copies.append(ast.unparse(ast.parse(file.read())))
    text = _joined(*dict.fromkeys(copies), _OWN_MODULES.sub(r"\2", readable.with_plain_names(body)))
    imports |= {"gc", "mmap", "resource", "sys", "weakref", "_testcapi"}
    used = {name for name in imports if re.search(rf"(?<![\w.]){re.escape(name)}[.)]", text)}
    needed = sorted(name for name in used if not any(other.startswith(f"{name}.") for other in used))
    return _joined(f"import {', '.join(needed)}" if needed else "", f"{text}\n").encode()


def candidates(fault: Fault, names: list[str], twin: str | None, setup: Path | None) -> Iterator[bytes]:
    def bodies(script: _Script) -> Iterator[str]:
        if fault.cause == "allocation":
            return _failing_allocations(script, fault)
        if fault.kind == "leak":
            return _leaks(script, fault)
        if twin and fault.check == "twin":
            return _twins(script, fault, names, twin)
        return {"memory": _crashes, "errors": _errors, "swallowed": _swallowed, "laws": _laws}[fault.check](
            script
        )

    tried = set()
    scripts = [_parsed(fault, is_rewritten=is_rewritten) for is_rewritten in (True, False)]
    more = {twin or "", fault.counted.rpartition(".")[0]} - {""}
    for script, body in itertools.chain(*(zip(itertools.repeat(one), bodies(one)) for one in scripts)):
        limited = _joined(_MEMORY_LIMIT if fault.is_out_of_memory else "", body)
        source = _standing_alone(limited, {*script.imports, *more}, setup)
        if source not in tried:
            tried.add(source)
            yield source


def without_subject(source: bytes) -> bytes | None:
    """The script with a plain class for each name from outside the standard library, if it has any."""
    imports, _, body = source.decode().partition("\n")
    modules = imports.removeprefix("import ").split(", ") if imports.startswith("import ") else []
    packages = {module.partition(".")[0] for module in modules} - {*sys.stdlib_module_names, "_testcapi"}
    if not packages:
        return None
    path = rf"(?<![\w.])(?:{'|'.join(packages)})(?:\.(?!__new__)\w+)+"
    return _joined(imports, _PLAIN_CLASS, re.sub(path, "Plain", body)).encode()
