"""Pickles what other interpreters cannot import: the program's own functions and classes.

A class is pickled by value with each function, under an id. Records refer to it by that id alone.
"""

import builtins
import collections
import dataclasses
import dis
import enum
import functools
import importlib
import io
import marshal
import operator
import pickle
import sys
import types
import typing
import uuid
import weakref
from collections.abc import Container
from typing import Any

from kindling.output import LineWriter

# Saved pickle files refer to the following names, so these must keep their modules, names and parameters:
# - Here: `_make_class`, `_make_function`, `_fill_function`, `_make_cell`, `_make_view` and `_set_attributes`.
# - `kindling.hashing`: `hash64` (a program's `hash`), `portable_hash`, and `Partitioner` with its fields.
# - Every public class, function and method of `pyspark` and `py4j`, under the module and class that define it, with
#   its instance attributes (also `SparkConf._settings`, `Builder._conf`, and a `Broadcast`'s `id` and `handle`), and
#   `pyspark.accumulators._revive`. Version 1 has an RDD's methods under `kindling.operators`: see `pyspark.core.rdd`.
# - What the bytecode of closures refers to, if a saved method uses one. A placeholder such as `Row`:
#   `kindling.unsupported.refuse`. A hooked function such as `os.listdir`: `_current` and `Session.files` in
#   `kindling.session`, and `LocalFiles.fetch`, `_remove_file`, `Path` and `can_run_sync` in `kindling.local_files`.

# Pickles of this protocol number their memo entries, so the task runtime can concatenate them.
PROTOCOL = 3

type KnownClasses = Container[type]

_classes: weakref.WeakValueDictionary[str, type] = weakref.WeakValueDictionary()
_class_ids: weakref.WeakKeyDictionary[type, str] = weakref.WeakKeyDictionary()
_GENERATED_CLASS_ATTRIBUTES = {
    *("__dict__", "__weakref__", "__slots__", "_abc_impl", "__abstractmethods__"),
    *("__annotate_func__", "__annotations_cache__", "__orig_bases__", "__type_params__"),
}
_FUNCTION_FIELDS = ("__defaults__", "__kwdefaults__", "__dict__", "__module__", "__name__", "__qualname__", "__doc__")
_SENTINELS = {
    id(getattr(dataclasses, name)): name for name in ("MISSING", "_FIELD", "_FIELD_CLASSVAR", "_FIELD_INITVAR")
}


def _is_importable(value: Any) -> bool:
    if value.__module__ == "__main__":
        return False
    resolved = sys.modules.get(value.__module__)
    for name in value.__qualname__.split("."):
        resolved = getattr(resolved, name, None)
    return resolved is value


@functools.lru_cache(1024)
def _get_global_names(code: types.CodeType) -> tuple[str, ...]:
    names = [
        instruction.argval
        for instruction in dis.get_instructions(code)
        if instruction.opname in {"LOAD_GLOBAL", "LOAD_NAME"}
    ]
    nested_code = (constant for constant in code.co_consts if isinstance(constant, types.CodeType))
    return (*names, *(name for constant in nested_code for name in _get_global_names(constant)))


def _make_function(code: bytes, scope: dict | str, cells: tuple | None) -> types.FunctionType:
    variables = vars(importlib.import_module(scope)) if isinstance(scope, str) else scope
    variables.setdefault("__builtins__", builtins)
    return types.FunctionType(marshal.loads(code), variables, closure=cells)


def _fill_function(function: types.FunctionType, state: tuple[dict, dict, list]) -> None:
    variables, fields, _submodules = state
    function.__globals__.update(variables)
    _set_attributes(function, fields)


def _make_cell() -> types.CellType:
    return types.CellType()


def _make_view(mapping: dict) -> types.MappingProxyType:
    return types.MappingProxyType(mapping)


def _set_attributes(target: Any, attributes: dict) -> None:
    for name, value in attributes.items():
        setattr(target, name, value)


def _make_class(class_id: str, name: str, bases: tuple, metaclass: type, body: dict) -> type:
    def fill_namespace(namespace: dict) -> None:
        for key, value in body.items():
            namespace[key] = value

    cls = _classes.get(class_id)
    if cls is None:
        cls = _classes[class_id] = types.new_class(name, bases, {"metaclass": metaclass}, fill_namespace)
        _class_ids[cls] = class_id
    return cls


def _find_class(class_id: str) -> type:
    return _classes[class_id]


def _reduce_class(cls: type) -> tuple:
    class_dict = vars(cls)
    body = {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
    if "__slots__" in class_dict:
        body["__slots__"] = class_dict["__slots__"]
    attributes = {
        name: value
        for name, value in class_dict.items()
        if name not in _GENERATED_CLASS_ATTRIBUTES and not isinstance(value, types.MemberDescriptorType)
    }
    if isinstance(cls, enum.EnumType):
        body |= {name: member.value for name, member in class_dict["_member_map_"].items()}
        body |= {name: class_dict[name] for name in ("__init__",) if name in class_dict}
        method_types = (types.FunctionType, property, classmethod, staticmethod)
        attributes = {
            name: value for name, value in class_dict.items() if isinstance(value, method_types) and name != "__new__"
        }
    bases = class_dict["__orig_bases__"] if typing.Generic in cls.__bases__ else cls.__bases__
    if typing.is_typeddict(cls):
        bases = ()
    return (
        _make_class,
        (_get_class_id(cls), cls.__name__, bases, type(cls), body),
        attributes,
        None,
        None,
        _set_attributes,
    )


def _get_class_id(cls: type) -> str:
    if cls not in _class_ids:
        _class_ids[cls] = uuid.uuid4().hex[:12]
        _classes[_class_ids[cls]] = cls
    return _class_ids[cls]


class Pickler(pickle.Pickler):
    """Pickles `known_classes` by id, and the program's other classes by value."""

    def __init__(self, file: io.BytesIO, known_classes: KnownClasses = ()) -> None:
        super().__init__(file, PROTOCOL)
        self.known_classes = known_classes
        self.classes: list[type] = []
        self.broadcasts: dict[str, Any] = {}
        self._scopes: dict[int, dict] = {}

    def reducer_override(self, value: Any) -> Any:
        value_type = type(value)
        if isinstance(value, type):
            if value in self.known_classes:
                return _find_class, (_get_class_id(value),)
            if value.__module__ == "builtins" or _is_importable(value):
                return NotImplemented
            self.classes.append(value)
            return _reduce_class(value)
        if value_type is types.FunctionType:
            return NotImplemented if _is_importable(value) else self._reduce_function(value)
        if value_type.__module__ == "pyspark.core.broadcast":
            self.broadcasts[value.id] = value.handle
        if id(value) in _SENTINELS:
            return getattr, (dataclasses, _SENTINELS[id(value)])
        return _REDUCERS[value_type](value) if value_type in _REDUCERS else NotImplemented

    def _reduce_function(self, function: types.FunctionType) -> tuple:
        function_globals = function.__globals__
        module = function_globals.get("__name__", "__main__")
        names = _get_global_names(function.__code__)
        if module != "__main__" and getattr(sys.modules.get(module), "__dict__", None) is function_globals:
            scope, variables = module, {}
        else:
            scope = self._scopes.setdefault(id(function_globals), {"__name__": module})
            variables = {name: function_globals[name] for name in names if name in function_globals}
        # `import a.b` binds only `a`, so unpickling must import `a.b` too.
        packages = [value for value in variables.values() if isinstance(value, types.ModuleType)]
        module_names = (f"{package.__name__}.{name}" for package in packages for name in function.__code__.co_names)
        submodules = [sys.modules[module_name] for module_name in module_names if module_name in sys.modules]
        state = (variables, {name: getattr(function, name) for name in _FUNCTION_FIELDS}, submodules)
        arguments = (marshal.dumps(function.__code__), scope, function.__closure__)
        return _make_function, arguments, state, None, None, _fill_function


def _reduce_cell(cell: types.CellType) -> tuple:
    try:
        return _make_cell, (), {"cell_contents": cell.cell_contents}, None, None, _set_attributes
    except ValueError:
        return _make_cell, ()


def _reduce_dict_view(mapping: type[dict], method_name: str, view: typing.Iterable) -> tuple:
    pairs = view if method_name == "items" else enumerate(view) if method_name == "values" else dict.fromkeys(view)
    return operator.methodcaller(method_name), (mapping(pairs),)


_REDUCERS: dict[type, typing.Callable[[Any], Any]] = {
    types.CellType: _reduce_cell,
    types.ModuleType: lambda module: (importlib.import_module, (module.__name__,)),
    types.MappingProxyType: lambda view: (_make_view, (dict(view),)),
    property: lambda field: (property, (field.fget, field.fset, field.fdel, field.__doc__)),
    classmethod: lambda method: (classmethod, (method.__func__,)),
    staticmethod: lambda method: (staticmethod, (method.__func__,)),
    typing.TypeVar: lambda variable: (typing.TypeVar, (variable.__name__,)),
    LineWriter: lambda _: (getattr, (sys, "stdout")),
    **{
        type(getattr(mapping(), part)()): functools.partial(_reduce_dict_view, mapping, part)
        for mapping in (dict, collections.OrderedDict)
        for part in ("keys", "values", "items")
    },
}


def pickle_value(value: Any, known_classes: KnownClasses = ()) -> tuple[bytes, Pickler]:
    """Returns the pickle of `value`, and the pickler, which lists the classes and broadcasts in it."""
    file = io.BytesIO()
    pickler = Pickler(file, known_classes)
    pickler.dump(value)
    return file.getvalue(), pickler
