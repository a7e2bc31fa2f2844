"""Reading a page from several ranges of an index."""

from collections.abc import Iterable


def first_rows(selects: Iterable[str], order: str, limit: int) -> str:
    """SQL for the first rows of all `selects` together, each of which an index has in `order`.

    No range is read past the limit, so the cost does not grow with the table. Given `IN` or `OR`
    instead, either database may sort all that match, or pass over all that do not.
    """
    first = f"ORDER BY {order} LIMIT {limit:d}"
    ranges = (f"SELECT * FROM ({select} {first}) AS part" for select in selects)
    return f"{' UNION ALL '.join(ranges)} {first}"
