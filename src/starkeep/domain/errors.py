"""Every error that Starkeep raises on purpose. A `code` is stable; a message says what to do."""


class StarkeepError(Exception):
    code = "error"


class InvalidInputError(StarkeepError, ValueError):
    code = "invalid"


class NotFoundError(StarkeepError, LookupError):
    """Also raised for a record outside the caller's scope, so that its existence stays unknown."""

    code = "not_found"


class EventConflictError(StarkeepError):
    code = "event_conflict"


class RevisionConflictError(StarkeepError):
    code = "revision_conflict"


class BadFileError(StarkeepError):
    code = "bad_file"


class StoreDamagedError(StarkeepError):
    code = "store_damaged"


class StoreTooNewError(StarkeepError):
    code = "store_too_new"


class StoreUnavailableError(StarkeepError):
    """The store is locked, full or unwritable. Nothing was changed."""

    code = "store_unavailable"
