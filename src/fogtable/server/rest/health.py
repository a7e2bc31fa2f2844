"""Health and metrics."""

from fastapi import APIRouter
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.responses import Response

from fogtable.server.http import metrics
from fogtable.server.http.caller import Anyone
from fogtable.server.http.responses import JsonResponse
from fogtable.server.rest import schemas
from fogtable.server.rest.openapi import documented

router = APIRouter(tags=["operations"])


@router.get("/healthz", **documented(schemas.Health))
async def check_health(caller: Anyone) -> Response:
    """200 while the database answers, takes writes and shows no damage."""
    await caller.node.store.database.check()
    return JsonResponse({"status": "ok"})


@router.get("/metrics", **documented(None, also="text/plain"))
async def get_metrics() -> Response:
    """Metrics for Prometheus."""
    return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)
