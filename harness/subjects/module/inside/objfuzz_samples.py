"""Values that only syntax can make. A repro gets a copy of each function that it calls."""

from collections.abc import AsyncIterator, Awaitable, Iterable, Iterator


def generator(items: Iterable[object] = (1, 2)) -> Iterator[object]:
    yield from items


async def coroutine(awaited: Awaitable[object] | None = None) -> object:
    return await awaited if awaited else 1


async def async_generator(items: Iterable[object] = (1, 2)) -> AsyncIterator[object]:
    for item in items:
        yield item
