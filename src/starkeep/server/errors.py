"""Every failure as `{error: {code, message}}`."""

import logging
import traceback
from dataclasses import dataclass

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from starkeep.domain.errors import (
    BadFileError,
    InvalidInputError,
    NotFoundError,
    SettingError,
    StarkeepError,
)
from starkeep.domain.plain import to_json
from starkeep.memory.cleaning import clean

STATUSES = {
    "invalid": 400,
    "bad_file": 400,
    "forbidden": 403,
    "identity_required": 403,
    "not_found": 404,
    "unknown_operation": 404,
    "clean_handoff_required": 409,
    "event_conflict": 409,
    "invalid_evidence": 409,
    "revision_conflict": 409,
    "verification_required": 409,
    "too_large": 413,
    "validation_error": 422,
    "evidence_budget_exhausted": 429,
    "error": 500,
    "store_damaged": 500,
    "store_too_new": 500,
    "store_unavailable": 503,
}
_MESSAGE_CHARS = 1000
_MOST_FIELDS_NAMED = 5


class IdentityRequiredError(StarkeepError):
    code = "identity_required"


class TooLargeError(StarkeepError):
    code = "too_large"


class UnknownOperationError(NotFoundError):
    code = "unknown_operation"


@dataclass(frozen=True, slots=True)
class Problem:
    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Failure:
    error: Problem


def failure(error: Exception) -> Failure:
    known = _as_ours(error)
    # A message may quote what the caller sent.
    return Failure(Problem(known.code, clean(str(known))[:_MESSAGE_CHARS]))


def refusal(error: Exception) -> Response:
    body = failure(error)
    status = STATUSES.get(body.error.code, 500)
    return Response(to_json(body), status, media_type="application/json")


async def leave_to_guard(_: Request, error: Exception) -> Response:
    """In place of FastAPI's own answers, which have other shapes and repeat the input."""
    raise error


def _as_ours(error: Exception) -> StarkeepError:
    match error:
        case StarkeepError():
            return error
        case RequestValidationError():
            faults = error.errors()[:_MOST_FIELDS_NAMED]
            if faults[0]["type"] == "json_invalid":
                return InvalidInputError("The body is not JSON.")
            return SettingError(
                " ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in faults)
            )
        case HTTPException(status_code=404 | 405):
            return UnknownOperationError("No route has this method and path. See /openapi.json.")
        case HTTPException():
            return InvalidInputError("The body is not JSON.")
        case OSError():
            return BadFileError(f"{error.filename or 'A file'}: {error.strerror}.")
    # An exception's own words are left out, as they can hold the user's text.
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger(__name__).error("%s%s", frames, type(error).__name__)
    return StarkeepError("Starkeep failed unexpectedly. Its standard error says where.")
