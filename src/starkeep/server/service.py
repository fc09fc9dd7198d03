"""The store as the event loop sees it: work goes to threads, and changes wake the streams."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from fastapi import Request

from starkeep.api.keep import Keep
from starkeep.domain.errors import StoreError
from starkeep.store import changes, erasing

Result = TypeVar("Result")

# SQLite cannot tell of another process's commit, so one reader asks on behalf of all streams.
POLL_S = 0.2
_THREADS = 32
ERASE_POLL_S = 2.0


class Service:
    def __init__(self, keep: Keep) -> None:
        self.keep = keep
        self.stopping = False
        # Starlette's threads end after ten idle seconds, and each would take a warm connection.
        self._threads = ThreadPoolExecutor(_THREADS, "starkeep")
        self._waiting: dict[asyncio.Event, int] = {}
        self._watcher: asyncio.Task[None] | None = None
        self._helper: asyncio.Task[None] | None = None

    async def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    def finish_erasing(self) -> None:
        """In the background: opening leaves a large store's to whoever has the time."""
        self._threads.submit(self.keep.finish_erasing)
        self._helper = asyncio.create_task(self._help_erasures())

    async def _help_erasures(self) -> None:
        """Once for each. On Windows no one can delete an index while this process maps it."""
        helped: set[str] = set()
        while True:
            await asyncio.sleep(ERASE_POLL_S)
            with suppress(StoreError):
                pending = await self.run(erasing.pending, self.keep.library.db)
                if waiting := {erasure.id for erasure in pending if erasure.vacuumed} - helped:
                    helped |= waiting
                    await self.run(self.keep.finish_erasing)

    async def head(self) -> int:
        return await self.run(changes.head, self.keep.library.db)

    async def changed(self, sequence: int, timeout_s: float) -> bool:
        """Wait for the change log to move on from `sequence`, or for the server to stop."""
        woken = asyncio.Event()
        self._waiting[woken] = sequence
        if not self._watcher or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(woken.wait(), timeout_s)
        finally:
            del self._waiting[woken]
        return woken.is_set()

    async def _watch(self) -> None:
        while self._waiting:
            await asyncio.sleep(POLL_S)
            head = None
            # Woken streams meet the same error, and tell their clients.
            with suppress(StoreError):
                head = None if self.stopping else await self.head()
            for woken, sequence in self._waiting.items():
                if head != sequence:
                    woken.set()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service
