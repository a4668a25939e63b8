import pytest

from gpupick.model.constraint import alternatives, counts, features_in, is_well_formed, satisfies

NODES = ["", "a", "b", "c", "ab", "ac", "bc", "cd"]  # each by its features


@pytest.mark.parametrize(
    ("constraint", "nodes"),
    [
        ("", NODES),
        ("a,b", ["ab"]),
        ("a|b&c", ["ac", "bc"]),
        ("a&b|c", ["c", "ab", "ac", "bc", "cd"]),
        ("a|(b&c)", ["a", "ab", "ac", "bc"]),
        ("(a|b)&(c|d)", ["ac", "bc"]),
        ("a|", ["a", "ab", "ac"]),
        ("[a|b]&c", ["ac", "bc"]),
        ("[a|d]|c", ["a", "ab", "ac", "cd"]),
        ("c|[a|d]", ["ac", "cd"]),
        ("[(a&b)|(c&d)]", ["ab", "cd"]),
        ("a*2", NODES),
        ("[(a&b)*2&d*1]", ["ab", "cd"]),
    ],
)
def test_which_nodes_can_be_the_jobs(constraint, nodes):
    assert [node for node in NODES if satisfies(constraint, set(node))] == nodes


@pytest.mark.parametrize(
    ("constraint", "choices", "counted"),
    [
        ("a|b", ("a|b",), ()),
        ("[a|(b&c)]", ("a", "(b&c)"), ()),
        ("c|d&[a|b]", ("c|d&a", "c|d&b"), ()),
        ("a*2&b*1", ("a*2&b*1",), (("a", 2), ("b", 1))),
        ("[(a&b)*2&c*1]", ("[(a&b)*2&c*1]",), (("(a&b)", 2), ("c", 1))),
    ],
)
def test_what_holds_for_the_job_as_a_whole(constraint, choices, counted):
    assert (alternatives(constraint), counts(constraint)) == (choices, counted)


def test_features_come_without_their_marks():
    assert features_in("[(a&b)*2,c.1*10]") == ["a", "b", "c.1"]


@pytest.mark.parametrize(
    ("constraint", "in_22_05", "in_24_11"),
    [
        ("(a|b)&[c|d]", True, True),
        ("a|", True, True),
        ("a*1&b*1", True, False),
        ("(a)b", True, False),
        *((bad, False, False) for bad in ("((a|b)&c)", "a||b", "[a&b]", "[a*1|b]", "[a|b]&[c|d]", "a*0", "(a*1)")),
    ],
)
def test_which_constraints_slurm_takes(constraint, in_22_05, in_24_11):
    assert (is_well_formed(constraint, (22, 5, 8)), is_well_formed(constraint, (24, 11, 5))) == (in_22_05, in_24_11)
