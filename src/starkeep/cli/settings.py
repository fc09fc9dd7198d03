"""Commands for a workspace's policy and weights."""

from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

from starkeep.cli.invocation import Invocation
from starkeep.cli.options import Revision
from starkeep.cli.recall import highlighted, origin
from starkeep.cli.screen import BOLD, DIM, GOOD, ID, WARNING, Line, Part, one_line
from starkeep.cli.wording import dotted
from starkeep.domain.errors import InvalidInputError, SettingError
from starkeep.domain.hits import Hit
from starkeep.domain.plain import to_plain
from starkeep.domain.policy import Policy
from starkeep.domain.weights import SLIDERS, Weights

config = Typer(help="Show and set this workspace's budgets and capture policy.")
weights = Typer(help="Show, try and set the weights that order hits.")

Pairs = Annotated[list[str], Argument(metavar="KEY VALUE", help="One pair or several.")]

_TRUTHS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
_WANTED = {bool: "true or false", int: "a whole number", float: "a number"}
_KEY_COLUMNS = 22


@config.callback(invoke_without_command=True)
def _config(ctx: Context) -> None:
    if not ctx.invoked_subcommand:
        show_policy(ctx)


@config.command("show")
def show_policy(ctx: Context) -> None:
    """Show every setting."""
    run = Invocation.of(ctx)
    policy = run.workspace.settings.policy()
    run.answer(policy, _table(policy))


@config.command()
def get(ctx: Context, key: Annotated[str, Argument(metavar="KEY")]) -> None:
    """Print one setting."""
    run = Invocation.of(ctx)
    policy = run.workspace.settings.policy()
    value = getattr(policy, _key(policy, key))
    run.answer(value, [Line(_written(value))])


@config.command("set")
def set_policy(ctx: Context, pairs: Pairs, revision: Revision = None) -> None:
    """Change settings. A list is written with commas."""
    run = Invocation.of(ctx)
    settings = run.workspace.settings
    old = settings.policy()
    policy = settings.set_policy(expected_revision=revision, **_changes(old, pairs))
    run.answer(policy, _saved(old, policy))


@weights.callback(invoke_without_command=True)
def _weights(ctx: Context) -> None:
    if not ctx.invoked_subcommand:
        show_weights(ctx)


@weights.command("show")
def show_weights(ctx: Context) -> None:
    """Show the weights."""
    run = Invocation.of(ctx)
    current = run.workspace.settings.weights()
    run.answer(current, _table(current))


@weights.command("set")
def set_weights(ctx: Context, pairs: Pairs, revision: Revision = None) -> None:
    """Change weights. The others rescale, so that the six sum to 100."""
    run = Invocation.of(ctx)
    settings = run.workspace.settings
    old = settings.weights()
    new = settings.set_weights(expected_revision=revision, **_changes(old, pairs))
    run.answer(new, _saved(old, new))


@weights.command()
def preview(
    ctx: Context,
    query: Annotated[str, Argument(metavar="QUERY")],
    pairs: Annotated[
        list[str] | None, Argument(metavar="KEY VALUE", help="The weights to try.")
    ] = None,
    limit: Annotated[int, Option(metavar="N", help="Show at most this many.")] = 5,
) -> None:
    """Rank a query under other weights, and save nothing."""
    run = Invocation.of(ctx)
    settings = run.workspace.settings
    changes = _changes(settings.weights(), pairs or [])
    tried = settings.try_weights(query, limit=limit, **changes)
    lines = [Line(*_sliders(tried.weights)), *_ranking(tried.draft, tried.current)]
    run.answer(tried, lines if tried.draft else [Line("Nothing found here.")])


@weights.command()
def history(ctx: Context) -> None:
    """List every saved version."""
    run = Invocation.of(ctx)
    versions = run.workspace.settings.weight_history()
    lines = (
        Line(
            *_sliders(each),
            (f"\nhalf_life_days {each.half_life_days:g} · redundancy {each.redundancy:g}", DIM),
            label=(f"{each.revision:>3}", ID),
            indent=5,
        )
        for each in versions
    )
    run.answer(versions, lines)


@weights.command()
def restore(ctx: Context, revision: Annotated[int, Argument(metavar="REVISION")]) -> None:
    """Save an older version again, as the newest. 0 is the defaults."""
    run = Invocation.of(ctx)
    old = run.workspace.settings.weights()
    new = run.workspace.settings.restore_weights(revision)
    run.answer(new, _saved(old, new))


def _values(setting: Policy | Weights) -> dict[str, Any]:
    return {key: value for key, value in to_plain(setting).items() if key != "revision"}


def _key(setting: Policy | Weights, given: str) -> str:
    if (key := given.replace("-", "_")) not in (known := _values(setting)):
        raise SettingError(f"No setting is called {given!r}. Use: {', '.join(known)}.")
    return key


def _changes(setting: Policy | Weights, pairs: list[str]) -> dict[str, Any]:
    keys = [_key(setting, given) for given in pairs[::2]]
    if len(pairs) % 2:
        raise InvalidInputError(f"Give a value after {keys[-1]}.")
    return {
        key: _typed(key, text, type(getattr(setting, key)))
        for key, text in zip(keys, pairs[1::2], strict=True)
    }


def _typed(key: str, text: str, wanted: type) -> Any:
    if wanted is tuple:
        return [name.strip() for name in text.split(",") if name.strip()]
    try:
        return _TRUTHS[text.lower()] if wanted is bool else wanted(text)
    except (KeyError, ValueError):
        raise SettingError(f"{key} must be {_WANTED[wanted]}, not {text!r}.") from None


def _written(value: Any) -> str:
    """As `set` reads it."""
    if isinstance(value, list | tuple):
        return ",".join(value)
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    return str(value).lower()


def _row(key: str, *parts: Part) -> Line:
    return Line(*parts, label=(key, DIM), indent=_KEY_COLUMNS)


def _table(setting: Policy | Weights) -> Iterator[Line]:
    defaults = _values(type(setting)())
    for key, value in _values(setting).items():
        shown, default = (_written(each) or "(none)" for each in (value, defaults[key]))
        parts = [shown] if shown == default else [(shown, BOLD), (f"  default {default}", DIM)]
        yield _row(key, *parts)
    yield _row("revision", str(setting.revision))


def _saved(old: Policy | Weights, new: Policy | Weights) -> Iterator[Line]:
    if new == old:
        yield Line("Nothing changed.")
        return
    yield Line(("Saved", GOOD), f" as revision {new.revision}")
    for key in _values(new):
        if (was := getattr(old, key)) != (now := getattr(new, key)):
            yield _row(key, (f"{_written(was) or '(none)'} → ", DIM), _written(now) or "(none)")


def _sliders(setting: Weights) -> list[Part]:
    return dotted(*((f"{name} {_written(getattr(setting, name))}", "") for name in SLIDERS))


def _ranking(draft: list[Hit], current: list[Hit]) -> Iterator[Line]:
    ranks = {hit.id: rank for rank, hit in enumerate(current, 1)}
    for rank, hit in enumerate(draft, 1):
        was = ranks.get(hit.id)
        moved = "" if was == rank else f"was {was}" if was else "new"
        shares = " + ".join(
            f"{name} {share:.3f}" for name, share in hit.why.shares.items() if share
        )
        yield Line()
        yield Line(*highlighted(one_line(hit.text), hit), label=(f"{rank:>2}.", DIM), indent=4)
        yield Line(*dotted((moved, WARNING), *origin(hit), (hit.id, ID)), indent=4)
        yield Line(f"{hit.score:.3f}", (f" = {shares}", DIM), indent=4)
