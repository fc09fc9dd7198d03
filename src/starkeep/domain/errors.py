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


class StoreError(StarkeepError):
    """The store itself failed, whatever was asked of it."""


class StoreDamagedError(StoreError):
    code = "store_damaged"


class StoreTooNewError(StoreError):
    code = "store_too_new"


class StoreUnavailableError(StoreError):
    """The store is locked, full or unwritable. Nothing was changed."""

    code = "store_unavailable"


class ForbiddenError(StarkeepError):
    code = "forbidden"


class NeedsRequestError(ForbiddenError):
    """A model's change that only the person can ask for. The tools turn it into a proposal."""


class InvalidEvidenceError(StarkeepError):
    code = "invalid_evidence"


class VerificationRequiredError(StarkeepError):
    code = "verification_required"


class SettingError(InvalidInputError):
    code = "validation_error"


class BudgetExhaustedError(StarkeepError):
    code = "evidence_budget_exhausted"


class FencedError(StarkeepError):
    code = "clean_handoff_required"


def check_revision(what: str, actual: int, expected: int | None) -> None:
    if expected not in (None, actual):
        raise RevisionConflictError(
            f"{what} is at revision {actual}, not {expected}. Read it again."
        )
