"""The values of `--begin` and `--deadline`: a date, a time of day, both, or a distance from now."""

from __future__ import annotations

import math
import re
from datetime import date, datetime, time, timedelta

from gpupick.slurm.releases import Release
from gpupick.slurm.values import matching, require

_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_HOURS = {"midnight": 0, "elevenses": 11, "noon": 12, "fika": 15, "teatime": 16}
_DAYS_AHEAD = {"today": 0, "tomorrow": 1}
_DAY = r"today|tomorrow|\d{4}-\d\d-\d\d?|\d\d?[./]?\d\d?(?:[./]?\d\d)?"
_TIME = rf"{'|'.join(_HOURS)}|\d\d?:\d\d(?::\d\d)?\s*(?:[ap]m)?"
_GAP = r"[-T\s]*"


def minutes_ahead(text: str, release: Release) -> int:
    """Negative for a moment that has passed."""
    require(release >= (24, 5) or "elevenses" not in text.lower())
    now = datetime.now().replace(microsecond=0)
    try:
        return math.floor((parse_moment(text, now) - now) / timedelta(minutes=1))
    except (OverflowError, OSError) as problem:
        raise ValueError(text) from problem


def parse_moment(text: str, now: datetime) -> datetime:
    # Slurm passes over any capital T as the one between date and time, so `TOMORROW` is no word to it.
    require(not re.search(r"(?<![A-Za-z0-9])T(?i:oday|omorrow|eatime)|\dt\d", text))
    text = text.lower()
    if text.startswith("uts"):
        return datetime.fromtimestamp(int(matching(r"uts(\d{7,11})", text)[1]))
    if text.startswith("now"):
        sign, amount, unit = matching(
            rf"now\s*(?:([-+])\s*(\d{{1,10}})\s*(?:({'|'.join(_SECONDS)})s?)?)?", text
        ).groups()
        return now + timedelta(seconds=int(f"{sign or ''}{amount or 0}") * _SECONDS[unit or "second"])
    parts = matching(rf"(?:(?P<early>{_TIME}){_GAP})?(?P<day>{_DAY})?{_GAP}(?P<late>{_TIME})?", text)
    written_time = parts["late"] or parts["early"]
    require(written_time or parts["day"])
    time_of_day = _time_of_day(written_time or "midnight")
    if parts["day"]:
        return _on_day(parts["day"], time_of_day, now)
    today = datetime.combine(now.date(), time_of_day)
    return today if today > now else today + timedelta(days=1)


def _time_of_day(text: str) -> time:
    """`noon`, or `HH:MM[:SS]` with AM or PM if wanted."""
    if text in _HOURS:
        return time(_HOURS[text])
    hour, minute, *second = map(int, re.findall(r"\d+", text))
    if text.endswith("m"):
        require(hour <= 12)
        hour = hour % 12 + (12 if text.endswith("pm") else 0)
    return time(hour, minute, second[0] if second else 0)


def _on_day(text: str, time_of_day: time, now: datetime) -> datetime:
    """`today`, `tomorrow`, `YYYY-MM-DD`, or `MM/DD[/YY]` with slashes, dots or nothing between."""
    if text in _DAYS_AHEAD:
        return datetime.combine(now.date() + timedelta(days=_DAYS_AHEAD[text]), time_of_day)
    if "-" in text:
        year, month, day = map(int, text.split("-"))
        return datetime.combine(_date(year, month, day), time_of_day)
    month, day, *short_year = map(int, re.findall(r"\d\d?", text))
    if short_year:
        return datetime.combine(_date(2000 + short_year[0], month, day), time_of_day)
    this_year = datetime.combine(_date(now.year, month, day), time_of_day)
    return this_year if this_year > now else datetime.combine(_date(now.year + 1, month, day), time_of_day)


def _date(year: int, month: int, day: int) -> date:
    """Any month may have a 31st, which runs over into the next."""
    require(1 <= day <= 31)
    return date(year, month, 1) + timedelta(days=day - 1)
