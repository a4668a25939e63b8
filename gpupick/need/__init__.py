"""The need language: from words to a Need and back."""

from gpupick.need.hardware import card_shortfall, require_possible
from gpupick.need.reading import Reading, read_need
from gpupick.need.writing import describe

__all__ = ["Reading", "card_shortfall", "describe", "read_need", "require_possible"]
