"""From a site's names to the cards behind them."""

from gpupick.identify.pools import identify

__all__ = ["identify"]
