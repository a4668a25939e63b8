"""What is wrong with a script, a command line or a manifest. It is only ever read, never run."""

from gpupick.check.checking import check
from gpupick.check.fixing import fix
from gpupick.check.needs import need_of
from gpupick.check.reading import kind_of
from gpupick.check.report import Report

__all__ = ["Report", "check", "fix", "kind_of", "need_of"]
