"""Lets a named tuple gain fields without breaking the programs that unpack it."""

from collections import namedtuple
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)


def unpacks_as(*released: str) -> Callable[[Class], Class]:
    """The tuple holds only these first fields. As in `os.stat_result`, the later ones are reached by name.

    So they take no part in comparing or hashing. Each of them needs a default.
    """

    def rebuild(whole: Any) -> Any:
        size = len(released)
        if whole._fields[:size] != released:
            raise TypeError(f"The fields of {whole.__name__} must begin with {', '.join(released)}.")
        later = {name: whole._field_defaults[name] for name in whole._fields[size:]}

        @wraps(whole.__new__)
        def new(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
            values = whole(*args, **kwargs)
            made = tuple.__new__(cls, values[:size])
            vars(made).update(zip(later, values[size:], strict=True))
            return made

        def replace(self: Any, /, **changes: Any) -> Any:
            return type(self)(**(self._asdict() | vars(self) | changes))

        members = {name: each for name, each in vars(whole).items() if name[0] != "_" and name not in released}
        members |= later | {"__new__": new, "_replace": replace, "__replace__": replace}
        members |= {"__module__": whole.__module__, "__doc__": whole.__doc__}
        return type(whole.__name__, (namedtuple(whole.__name__, released),), members)

    return rebuild
