"""The parameters of every list."""

from typing import Annotated

from fastapi import Query

from fogtable.service.lists import MAX_PAGE_SIZE

Limit = Annotated[int, Query(ge=1, le=MAX_PAGE_SIZE)]
Cursor = Annotated[str, Query(description="The `next_cursor` of the page before.")]
