import pytest
from samples import example

from meant import MeantError
from meant.data.profiles import learn_schema


def schema_of(*profiles):
    return learn_schema([example("hi", "a", profile=p, file="f", line=i) for i, p in enumerate(profiles, 1)])


SCHEMA = schema_of(
    {"age": 20, "car": True, "room": "hall", "taste": [0, 1]},
    {"age": 40, "car": False, "Room": {"Bedroom": 1}, "taste": [2, 1]},
)


@pytest.mark.parametrize(
    ("profile", "vector"),
    [
        ({"age": 40, "car": True, "room": "hall", "taste": [0, 1]}, [1, 0, 1, 0, 1, -1, 0]),
        ({"ROOM": {"bedroom": 75, "HALL": 25}}, [0, 0, 0, 0.75, 0.25, 0, 0]),
        ({"age": 1e9, "car": False}, [5, 1, 0, 0, 0, 0, 0]),
        ({"room": "attic", "age": None, "other": 1}, [0] * 7),
    ],
)
def test_each_kind_of_field(profile, vector):
    assert SCHEMA.encode(profile).tolist() == vector


@pytest.mark.parametrize("profile", [{"age": "old"}, {"car": 1}, {"taste": [1]}])
def test_a_value_of_another_kind_is_refused(profile):
    with pytest.raises(MeantError, match="takes"):
        SCHEMA.encode(profile)


def test_the_odd_row_out_is_named():
    with pytest.raises(
        MeantError, match="f:2: profile: 'car' is 'yes' here, but true or false in other rows"
    ):
        schema_of({"car": True}, {"car": "yes"}, {"car": False})
