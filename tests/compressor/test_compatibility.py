import copy
import pickle
from typing import NamedTuple

import pytest

from compressor.compatibility import unpacks_as


@unpacks_as("x", "y")
class Point(NamedTuple):
    x: int
    y: int
    z: int = 0

    def raised(self):
        return self._replace(z=self.z + 1)


def test_the_tuple_holds_only_the_released_fields():
    point = Point(1, 2, 3)
    assert (point, point[-1], point._asdict()) == ((1, 2), 2, {"x": 1, "y": 2})
    assert (point.z, Point(y=2, x=1).z, Point._make([1, 2]).z) == (3, 0, 0)


def test_a_copy_keeps_the_later_fields():
    point = Point(1, 2, z=3)
    copies = [point._replace(x=5), copy.deepcopy(point), pickle.loads(pickle.dumps(point)), point.raised()]
    assert [(type(each), each.x, each.z) for each in copies] == [
        (Point, 5, 3),
        (Point, 1, 3),
        (Point, 1, 3),
        (Point, 1, 4),
    ]
    with pytest.raises(TypeError):
        point._replace(w=1)


def test_a_new_field_cannot_come_before_a_released_one():
    with pytest.raises(TypeError, match="must begin with x, y"):

        @unpacks_as("x", "y")
        class Wrong(NamedTuple):
            x: int
            z: int
            y: int
