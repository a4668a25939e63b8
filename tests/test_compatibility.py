"""Calls that programs written against an earlier release make."""

from gpupick import Need, programs
from gpupick.model import Partition


def test_fields_keep_their_positions():
    hardware = (2, 1, 20.0, False, True, None, (), (), (), (), None, None, ())
    need = Need(*hardware, "sxm", True, False, False, None, None, False, None, None, (), 64.0, 8, 4.0)
    assert need == Need(2, 1, 20.0, fp64=True, form_factor="sxm", nvlink=True, host_mem_gb=64.0, cpus=8, hours=4.0)
    assert Partition("gpu", True, "", "", True, False, 60) == Partition("gpu", hidden=True, max_minutes=60)


def test_programs_run_together_and_answer_in_order():
    waits_for_the_second = ("sh", "-c", "until [ -e go ]; do sleep 0.01; done; echo first")
    answers = programs.run_together([waits_for_the_second, ("sh", "-c", "touch go; echo second")], 20)
    assert [done.stdout for done in answers] == ["first\n", "second\n"]
