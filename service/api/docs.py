"""The API's reference page, rendered from the OpenAPI document. It loads nothing."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_TEMPLATES = Environment(
    loader=PackageLoader("service.api"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)

router = APIRouter(include_in_schema=False)


@router.get("/")
async def home() -> RedirectResponse:
    return RedirectResponse("/docs")


@router.get("/docs")
def reference(request: Request) -> HTMLResponse:
    page = _TEMPLATES.get_template("docs.html").render(api=request.app.openapi())
    return HTMLResponse(page, headers={"Content-Security-Policy": _POLICY})
