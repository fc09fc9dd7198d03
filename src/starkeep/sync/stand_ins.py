"""A message that one machine has from Memory Framework, and another from DSH's log."""

from starkeep.domain.ids import derived_id
from starkeep.domain.messages import StoredMessage
from starkeep.formats.twins import Twins, is_stand_in
from starkeep.store import imports, messages, syncing
from starkeep.store.syncing import Entry
from starkeep.sync.intake import Intake

_PAIRED = "x"

_Pair = tuple[StoredMessage, StoredMessage, tuple[str, ...]]


def paired(intake: Intake, session: int, said: list[StoredMessage]) -> list[_Pair]:
    """Those that have a twin here, each with that twin and an alias that marks it as taken.

    A stand-in here takes DSH's id, as on import, which leaves no need for an alias.
    """
    db, twins = intake.db, Twins()
    found: list[_Pair] = []
    for message in sorted(said, key=is_stand_in):
        aliases = (_alias(intake, message),) if is_stand_in(message) else ()
        if earlier := aliases and syncing.by_keys(db, [*aliases]).get(aliases[0]):
            twin = next(iter(messages.by_ids(db, [earlier.local_id]).values()), None)
        else:
            twin = _free_twin(intake, twins, session, message)
        # A log has more of a tool's call than the plugin kept, and a quote fits only one text.
        if twin and twin.hash == message.hash:
            if not aliases:
                imports.rename_message(db, twin.id, message.message_id)
            found.append((message, twin, aliases))
    return found


def _alias(intake: Intake, stand_in: StoredMessage) -> str:
    return derived_id(_PAIRED, intake.share.id, stand_in.session, stand_in.message_id)


def _free_twin(
    intake: Intake, twins: Twins, session: int, message: StoredMessage
) -> StoredMessage | None:
    while twin := twins.find(intake.db, session, message):
        entry = syncing.by_local_ids(intake.db, [twin.id]).get(twin.id)
        if not (entry and _is_taken(entry, intake.carrier)):
            break
    return twin


def _is_taken(entry: Entry, sender: str) -> bool:
    """What one machine sends as two messages, it has already told apart."""
    is_senders = bool(sender) and entry.carrier == sender
    return is_senders or any(key.startswith(f"{_PAIRED}_") for key in entry.aliases)
