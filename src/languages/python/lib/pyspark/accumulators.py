import operator
import uuid
from typing import Self

from kindling import session, task


class AccumulatorParam[T]:
    """Defines an accumulator's zero value and its addition."""

    def zero(self, value: T) -> T:
        raise NotImplementedError

    def addInPlace(self, value1: T, value2: T) -> T:
        raise NotImplementedError


class AddingAccumulatorParam[T](AccumulatorParam[T]):
    def __init__(self, zero_value: T) -> None:
        self.zero_value = zero_value

    def zero(self, value: T) -> T:
        return self.zero_value

    def addInPlace(self, value1: T, value2: T) -> T:
        return operator.iadd(value1, value2)


class Accumulator[T]:
    """A total that tasks add to and the driver reads. Create one with `sc.accumulator`."""

    def __init__(self, value: T, accum_param: AccumulatorParam[T], aid: str | None = None) -> None:
        self.aid = aid or uuid.uuid4().hex
        self.accum_param = accum_param
        self._value = value
        _get_accumulators()[self.aid] = self

    @property
    def value(self) -> T:
        _assert_in_driver()
        return self._value

    @value.setter
    def value(self, value: T) -> None:
        _assert_in_driver()
        self._value = value

    def add(self, term: T) -> None:
        self._value = self.accum_param.addInPlace(self._value, term)

    def __iadd__(self, term: T) -> Self:
        self.add(term)
        return self

    def __str__(self) -> str:
        return str(self._value)

    def __repr__(self) -> str:
        return f"Accumulator<id={list(_get_accumulators()).index(self.aid)}, value={self}>"

    def __reduce__(self) -> tuple:
        return _revive, (self.accum_param.zero(self._value), self.accum_param, self.aid)


def _revive[T](zero: T, accum_param: AccumulatorParam[T], aid: str) -> Accumulator[T]:
    return _get_accumulators().get(aid) or Accumulator(zero, accum_param, aid)


def _get_accumulators() -> dict[str, Accumulator]:
    return (task.current_task or session.get_current_session()).accumulators


def _assert_in_driver() -> None:
    if task.current_task:
        raise RuntimeError("Accumulator.value cannot be accessed inside tasks. In a task, call add.")
