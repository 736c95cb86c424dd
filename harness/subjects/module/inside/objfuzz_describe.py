"""Tells the server which types and functions are the subject's, and how to call them. It calls none."""

import builtins
import importlib
import importlib.machinery
import importlib.util
import keyword
import os
import sys
import types
from collections.abc import Callable, Iterator

REASONS: dict[str, str] = importlib.import_module("objfuzz_stdlib").REASONS
SETUP = "objfuzz_setup"
# As in fuzzers/module/breed/knowledge.h.
FUNCTION, METHOD, GET, SET, DELETE, USE = range(6)
ANY_ARITY = 255

type Signature = tuple[int, int, str]  # the least and the most positional arguments, and the keywords
type Entry = tuple[int, str, bool, int, int, str]  # kind, name, whether it is native, signature

_EXTENSIONS = tuple(importlib.machinery.EXTENSION_SUFFIXES)
_NATIVE_CALLABLES = (
    types.BuiltinFunctionType,
    types.MethodDescriptorType,
    types.WrapperDescriptorType,
    types.ClassMethodDescriptorType,
)
_BINDERS_CALLABLES = ("cython_function", "instancemethod", "nb_func", "nb_method")
_USES = ("copy.copy", "copy.deepcopy", "pickle.dumps")
_USES_OF_SLOTS = {"__iter__": "list", "__getitem__": "list", "__buffer__": "memoryview"}
_NOT_ENTRIES = ("__new__", "__del__", "__weakref__", "__class__", "__subclasses__", "__pyx_vtable__")
_SAMPLES = ("generator", "coroutine", "async_generator")
_UNKNOWN: Signature = (0, ANY_ARITY, "")
_HAS_VARARGS = 4
_MOST_BYTES_SEARCHED = 4 << 20


class Unusable(Exception):
    """Its text is the one line that the user gets."""


def _import(name: str) -> types.ModuleType:
    try:
        return importlib.import_module(name)
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise Unusable(f"{sys.executable} has no module {name}") from None
        reason = str(error).strip().partition("\n")[0]
        raise Unusable(f"importing {name} failed with {type(error).__name__}: {reason}") from None


def _try_import(name: str) -> types.ModuleType | None:
    try:
        return _import(name)
    except Unusable:
        return None


def _is_name(name: object) -> bool:
    return isinstance(name, str) and name.isascii() and name.isidentifier() and not keyword.iskeyword(name)


def _file_of(module: object) -> str:
    return getattr(module, "__file__", None) or ""


def _is_native_module(module: types.ModuleType) -> bool:
    return _file_of(module).endswith(_EXTENSIONS) or module.__name__ in sys.builtin_module_names


def _is_native_callable(value: object) -> bool:
    if type(value) is staticmethod or type(value) is classmethod:
        value = value.__func__
    return type(value) in _NATIVE_CALLABLES or type(value).__name__.startswith(_BINDERS_CALLABLES)


def _is_defined_by(kind: type, member: object) -> bool:
    """And not copied from another class."""
    is_function = type(member) is types.BuiltinFunctionType
    return getattr(member, "__self__" if is_function else "__objclass__", kind) is kind


def _is_type(value: object) -> bool:
    return issubclass(type(value), type)


def _parse_signature(text: str) -> Signature:
    """From `(self, a, /, b=1, *, c)`. A keyword that cannot be given by position has a star before it."""
    least = most = 0
    keywords: list[str] = []
    by_position = True
    optional = text.find("[") if "=[" not in text else -1
    for part in text.strip("()").replace("[", "").replace("]", "").split(","):
        name = part.partition("=")[0].partition(":")[0].strip()
        if name == "/":
            keywords.clear()
        elif name.startswith("*") and not name.startswith("**"):
            most, by_position = (most if name == "*" else ANY_ARITY), False
        elif _is_name(name) and name not in ("self", "cls"):
            keywords.append(name)
            most += by_position
            least += by_position and "=" not in part and not 0 <= optional < text.find(name)
    return least, most, "".join(f"{name} " for name in keywords)


def _signature(value: object, *, is_method: bool = False) -> Signature:
    code = getattr(value, "__code__", None)
    if isinstance(code, types.CodeType):
        count = code.co_argcount - is_method
        names = code.co_varnames[max(code.co_posonlyargcount, is_method) :][: count + code.co_kwonlyargcount]
        least = count - len(getattr(value, "__defaults__", None) or ())
        most = ANY_ARITY if code.co_flags & _HAS_VARARGS else max(count, 0)
        return max(least, 0), most, "".join(f"{name} " for name in names if _is_name(name))
    text = getattr(value, "__text_signature__", None)
    if isinstance(text, str):
        return _parse_signature(text)
    # A signature in a docstring may be one of several, so only its keywords are believed.
    head, bracket, rest = str(getattr(value, "__doc__", None)).partition("(")
    is_signature = bracket and head.rpartition(".")[2] == getattr(value, "__name__", None)
    return (0, ANY_ARITY, _parse_signature(rest.partition(")")[0])[2]) if is_signature else _UNKNOWN


def _extensions_under(package: types.ModuleType) -> Iterator[str]:
    for root in getattr(package, "__path__", ()):
        for folder, folders, files in os.walk(root):
            folders[:] = sorted(name for name in folders if _is_name(name) and not name.startswith("test"))
            parts = [part for part in os.path.relpath(folder, root).split(os.sep) if part != "."]
            for file in sorted(files):
                if file.endswith(_EXTENSIONS):
                    yield ".".join([package.__name__, *parts, file.partition(".")[0]])


def _words_in(module: types.ModuleType) -> Iterator[str]:
    """The keywords and options that its code compares with are among the strings of its file."""
    if _file_of(module):
        with open(_file_of(module), "rb") as file:
            texts = file.read(_MOST_BYTES_SEARCHED).decode("latin-1").split("\0")
        yield from (text for text in texts if 2 < len(text) < 30 and text.islower() and _is_name(text))


def _loaded_libraries() -> set[str]:
    with open("/proc/self/maps", errors="surrogateescape") as maps:
        return {line.rstrip("\n").split(maxsplit=5)[-1] for line in maps if "x" in line.split()[1]}


def _native_stdlib() -> Iterator[str]:
    for name in sorted(sys.stdlib_module_names - REASONS.keys()):
        spec = None if name in ("__main__", "antigravity", "this") else importlib.util.find_spec(name)
        if spec and (spec.origin == "built-in" or (spec.origin or "").endswith(_EXTENSIONS)):
            yield name


class Subject:
    def __init__(
        self,
        names: list[str],
        twin: str | None,
        setup: str | None,
        library_of: Callable[[object], str | None],
    ) -> None:
        self._library_of = library_of
        self._interpreter = library_of(int)
        self._earlier_libraries = _loaded_libraries()
        self._is_stdlib = "stdlib" in names
        self._names = names
        self._fronts: dict[str, types.ModuleType] = {}  # the modules whose names the programs use
        self._natives: dict[str, types.ModuleType] = {}
        self._single_types: dict[str, type] = {}
        self._paths: dict[int, str] = {}  # by id
        self._functions: set[object] = set()  # Two names for one C function are equal.
        self._libraries: set[str | None] = set()
        self.constants: list[str] = []
        self.words = {"": ["a"]}  # by package, and for any other
        for name in names:
            if name != "stdlib":
                self._add(name)
        self._libraries = {_file_of(module) or self._interpreter for module in self._natives.values()}
        homes = {*self._libraries, *map(library_of, self._single_types.values())}
        self.is_in_interpreter = self._is_stdlib or self._interpreter in homes
        self.twin = twin
        if twin:
            _import(twin)
        if setup:
            self._load_setup(setup)

    def _add(self, name: str) -> None:
        parent, _, last = name.rpartition(".")
        if not _try_import(name) and _is_type(one := getattr(_try_import(parent or "builtins"), last, None)):
            assert isinstance(one, type)
            self._single_types[name] = one
            if not self._is_native_type(one):
                raise Unusable(f"{name} is not written in C")
            return
        module = self._fronts[name] = _import(name)
        behind = [name, *_extensions_under(module)]
        if name.partition(".")[0] in sys.stdlib_module_names:
            behind += [f"_{name.rpartition('.')[2].lower()}", f"_{name.partition('.')[0]}"]
        else:  # It may take its names from an extension that lies beside it.
            homes = {getattr(value, "__module__", None) for value in vars(module).values() if callable(value)}
            behind += sorted(
                str(home) for home in homes if _is_name(home) and home not in sys.stdlib_module_names
            )
        for other in behind:
            if (found := _try_import(other)) and _is_native_module(found):
                self._natives[other] = found

    def _load_setup(self, path: str) -> None:
        loader = importlib.machinery.SourceFileLoader(SETUP, path)
        module = sys.modules[SETUP] = types.ModuleType(SETUP)
        try:
            loader.exec_module(module)
        except BaseException as error:
            raise Unusable(f"{path} failed with {type(error).__name__}: {error}") from None

    # ---- Whose it is ----

    def _owns_native(self, value: object) -> bool:
        home = str(getattr(value, "__module__", ""))
        library = self._library_of(value) or _file_of(sys.modules.get(home))
        name = str(getattr(value, "__name__", ""))
        if self._is_stdlib:
            names = (home, f"_{home}", f"{home}.{name}", name if home == "builtins" else "")
            return not any(one in REASONS for one in names) and "objfuzz_module" not in library
        if library != self._interpreter:
            return library in self._libraries or self._is_revealed_by_single_type(value, library)
        return any(
            vars(module).get(name) is value or home.lstrip("_") == module.__name__.lstrip("_")
            for module in self._natives.values()
            if not _file_of(module)
        ) or self._is_revealed_by_single_type(value, library)

    def _is_revealed_by_single_type(self, value: object, library: str | None) -> bool:
        """Such as its iterator, which lies beside it and has no name in any module."""
        if any(value is one for one in self._single_types.values()):
            return True
        home = sys.modules.get(str(getattr(value, "__module__", "")))
        is_hidden = _is_type(value) and not hasattr(home, str(getattr(value, "__name__", "")))
        is_common = any(value is one for one in vars(types).values())
        beside = any(self._library_of(one) == library for one in self._single_types.values())
        return is_hidden and beside and not is_common

    def _is_native_type(self, kind: type) -> bool:
        members = vars(kind)
        is_written_in_python = "__static_attributes__" in members or "__firstlineno__" in members
        has_code = any(
            _is_native_callable(value) or type(value) is types.GetSetDescriptorType
            for name, value in members.items()
            if name not in ("__dict__", "__weakref__") and _is_defined_by(kind, value)
        )
        is_binders = str(kind.__module__).startswith("_cython") or kind.__name__.startswith(
            _BINDERS_CALLABLES
        )
        return has_code and not is_written_in_python and not is_binders and self._owns_native(kind)

    def _owns_type(self, kind: type) -> bool:
        """A Python class counts if the subject's modules derive it from one of its C types."""
        if self._is_native_type(kind):
            return True
        if kind.__module__ == "__main__" or issubclass(kind, BaseException) or self._single_types:
            return False
        common = vars(builtins).values()
        return any(
            self._is_native_type(base) for base in kind.__mro__ if not any(base is one for one in common)
        )

    # ---- What the server asks ----

    def survey(self) -> list[str]:
        """The paths of all that can be called. A value's first path is its most public."""
        self.constants.clear()
        self._functions.clear()
        if self._is_stdlib:
            for name in _native_stdlib():
                if module := _try_import(name):
                    self._natives[name] = module
                    if name.lstrip("_") in sys.stdlib_module_names and (
                        front := _try_import(name.lstrip("_"))
                    ):
                        self._fronts[front.__name__] = front
        paths = list(self._single_types)
        self._paths = {id(kind): path for path, kind in self._single_types.items()}
        for name, module in {**self._fronts, **self._natives}.items():
            paths += self._survey_module(name, module)
        if not self._natives and not self._single_types:
            raise Unusable(f"{', '.join(self._names)} has no type or function that is written in C")
        for name, module in self._natives.items():
            if words := sorted(set(_words_in(module))):
                package = name.partition(".")[0].lstrip("_") if self._is_stdlib else ""
                self.words.setdefault(package, []).extend(words)
        if SETUP in sys.modules:
            paths += self._survey_module(SETUP, sys.modules[SETUP])
        return paths + [f"objfuzz_samples.{name}" for name in _SAMPLES if self._is_stdlib]

    def _survey_module(self, module_name: str, module: types.ModuleType) -> Iterator[str]:
        is_native = _is_native_module(module)
        for name, value in list(vars(module).items()):
            path = name if module is builtins else f"{module_name}.{name}"
            is_private = name.startswith("__" if is_native else "_")
            if not _is_name(name) or is_private or id(value) in self._paths or path in REASONS:
                continue
            if type(value) is types.BuiltinFunctionType and value in self._functions:
                continue
            if type(value) in (int, str, bytes) and is_native:
                self.constants.append(path)
            elif self._is_callable_of(module_name, value) and (
                is_native or not self._is_lent(module_name, value)
            ):
                self._paths[id(value)] = path
                self._functions.update([value] if type(value) is types.BuiltinFunctionType else [])
                yield path

    def _is_lent(self, module_name: str, value: object) -> bool:
        """One module of the standard library may have imported it from another."""
        return self._is_stdlib and str(getattr(value, "__module__", "")).lstrip("_") != module_name

    def _is_callable_of(self, module_name: str, value: object) -> bool:
        if isinstance(value, types.FunctionType):
            return str(value.__module__).partition(".")[0] == module_name.partition(".")[0]
        if _is_type(value):
            assert isinstance(value, type)
            return self._owns_type(value)
        return _is_native_callable(value) and self._owns_native(value)

    def resolve(self, path: str) -> object:
        module, _, name = path.rpartition(".")
        return getattr(_try_import(module or "builtins"), name, None)

    def path_in_twin(self, path: str) -> str | None:
        """None if the twin has no other version of it."""
        counterpart = f"{self.twin}.{path.rpartition('.')[2]}"
        value = self.resolve(counterpart)
        return None if value is None or value is self.resolve(path) else counterpart

    def describe_callable(self, path: str) -> tuple[type | None, Entry] | None:
        """The type that it constructs, and its entry. None if it is not the subject's."""
        value, module = self.resolve(path), path.rpartition(".")[0] or "builtins"
        top = module.partition(".")[0]
        is_front = top in (SETUP, *(name.partition(".")[0] for name in self._names))
        if isinstance(value, types.FunctionType):
            is_ours = is_front or (self._is_stdlib and top != "objfuzz_laws" and path not in _USES)
            return (None, (FUNCTION, path, False, *_signature(value))) if is_ours else None
        if not self._is_callable_of(module, value):
            return None
        if not _is_type(value):
            return None, (FUNCTION, path, True, *_signature(value))
        assert isinstance(value, type)
        start = getattr(value, "__init__", None)
        is_python = isinstance(start, types.FunctionType)
        signature = _signature(start, is_method=True) if is_python else _signature(value)
        return value, (FUNCTION, path, not is_python, *signature)

    def type_name(self, kind: type) -> str | None:
        """None if it is not the subject's."""
        home = (
            kind.__module__
            if isinstance(kind.__module__, str)
            else repr(kind).split("'")[1].rpartition(".")[0]
        )
        return f"{home}.{kind.__qualname__}".removeprefix("builtins.") if self._owns_type(kind) else None

    def describe_type(self, kind: type) -> tuple[str, type | None, list[Entry]]:
        """Its path, its nearest base that is the subject's too, and the entries that it does not inherit."""
        bases = [base for base in kind.__mro__[1:] if base is not object and self._owns_type(base)]
        entries = list(self._entries(kind)) if self._is_native_type(kind) else []
        return self._paths.get(id(kind), ""), next(iter(bases), None), entries

    def _entries(self, kind: type) -> Iterator[Entry]:
        members = {
            name: value for name, value in vars(kind).items() if _is_name(name) and name not in _NOT_ENTRIES
        }
        for name, value in members.items():
            if name == "__buffer__" and not self.is_in_interpreter:
                continue  # CPython's wrapper has faults of its own, and `memoryview` reaches the same slot.
            if _is_native_callable(value):
                signature = _signature(kind if name == "__init__" else value, is_method=name != "__init__")
                yield METHOD, name, True, *signature
            elif type(value) in (types.GetSetDescriptorType, types.MemberDescriptorType, property):
                yield from ((action, name, True, 0, 0, "") for action in (GET, SET, DELETE))
        if kind.__dictoffset__ or "__setattr__" in members:
            yield from ((action, "note", True, 0, 0, "") for action in (GET, SET, DELETE))
        uses = {*_USES, *(use for slot, use in _USES_OF_SLOTS.items() if slot in members)}
        yield from ((USE, use, False, 0, 0, "") for use in sorted(uses))

    def installed(self) -> str:
        """The files of its code and the versions of its packages, as JSON."""
        self.survey()
        modules = [*self._natives.values(), *self._fronts.values(), sys.modules.get(self.twin or "")]
        files = {*map(_file_of, modules), *map(self._library_of, self._single_types.values())}
        files |= _loaded_libraries() - self._earlier_libraries  # A fix may be in one that it links.
        versions = {name: getattr(module, "__version__", None) for name, module in self._fronts.items()}
        facts = {
            "files": sorted(file for file in files if file and os.path.isfile(file)),
            "versions": [
                f"{name} {versions[name]}" for name in self._names if isinstance(versions.get(name), str)
            ],
        }
        return str(importlib.import_module("json").dumps(facts))

    def lasting(self) -> list[tuple[str, object]]:
        """Objects that outlive every program, so that only their counts can show a leak."""
        modules = {"builtins": builtins, **self._natives}
        return [
            (f"{module_name}.{name}", value)
            for module_name, module in modules.items()
            for name, value in vars(module).items()
            if _is_name(name) and not name.startswith("__")
        ]
