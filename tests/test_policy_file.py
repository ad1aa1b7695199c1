import pytest

from memcomp.errors import UsageError
from memcomp.options import FrontEndOptions
from memcomp.policy import Field, Policy, Topic
from memcomp.policy_file import as_policy, read_policy

WHOLE = """
exclude = ["Health", "date of-birth", {name = "salary", examples = ["I earn 50k", "A raise"]}]
guidance = '''
Trips matter.
Seats too.
'''
max_age_days = 365

[fields.seat_preference]
description = "Where they sit"
many = false
weight = 2

[fields.open_items]
ttl_days = 30
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "policy.toml").write_bytes(text.encode(encoding))
        return read_policy(tmp_path / "policy.toml")

    return read


def test_every_key_is_read(read):
    assert read(WHOLE) == Policy(
        (Topic("date_of_birth"), Topic("health"), Topic("salary", "", ("A raise", "I earn 50k"))),
        (
            Field("open_items", ttl_days=30),
            Field("seat_preference", "Where they sit", many=False, weight=2.0),
        ),
        "Trips matter.\nSeats too.",
        365,
    )


def test_a_file_from_windows_reads_the_same(read):
    assert read(WHOLE.replace("\n", "\r\n"), "utf-8-sig").fingerprint == read(WHOLE).fingerprint


def test_order_and_form_leave_the_fingerprint_alone(read):
    inline = 'exclude = [{name = "pay", examples = ["b", "a"]}, "health", "HEALTH"]'
    tables = '[[exclude]]\nname = "health"\n[[exclude]]\nexamples = ["a", "b"]\nname = "pay"'
    assert read(inline).fingerprint == read(tables).fingerprint != read("").fingerprint


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('exlude = ["health"]', "did you mean 'exclude'"),
        ('exclude = ["helth"]', "did you mean 'health'"),
        ("[fields.home]\nttl = 3", "did you mean 'ttl_days'"),
        ('exclude = "health"', "expected `array`"),
        ('exclude = [{name = "pay", exampels = ["a"]}]', "did you mean 'examples'"),
        ('exclude = [{description = "pay"}]', "missing required field `name`"),
        ('exclude = [{name = "health", examples = ["a"]}]', "built in"),
        ('exclude = [{name = "a", examples = ["x"]}, {name = "A", examples = ["y"]}]', "twice"),
        ("[fields.helth]\nttl_days = 3", "did you mean 'health'"),
        ("[fields.health]\nmany = false", "takes weight and ttl_days"),
        ("[fields.health]\nweight = nan", "weight must be"),
        ("[fields.health]\nttl_days = 0", "ttl_days must be"),
        ('[fields."a:b"]\ndescription = "x"', "letters, digits"),
        ("fields = {seat = 3}", "a field is a table"),
        ("max_age_days = -1", "max_age_days must be"),
        ("exclude = [", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_file(read, text, complaint):
    with pytest.raises(UsageError, match=rf"policy\.toml.*{complaint}"):
        read(text)


@pytest.mark.parametrize("source", ["missing.toml", "", "s3://bucket/policy.toml", ["health"]])
def test_what_is_no_policy_is_refused(source):
    with pytest.raises(UsageError):
        as_policy(source)


def test_settings_hold_only_the_hash(read):
    policy = read(WHOLE)
    plain = FrontEndOptions().settings()
    assert "policy" not in plain
    options = FrontEndOptions(policy=policy)
    assert options.settings() == plain | {"policy": policy.fingerprint, "as_of": str(options.day)}
