"""The OpenAPI document, completed with what FastAPI cannot see: the forms and the report."""

from typing import Any

import msgspec
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from analyzers.report import Report
from service.api.forms import FORMS

_SCHEMAS = "#/components/schemas/"


def describe(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes
    )
    schemas = document["components"]["schemas"]

    schemas.update({form.__name__: form.model_json_schema() for form in FORMS.values()})
    forms = [{"$ref": _SCHEMAS + form.__name__} for form in FORMS.values()]
    document["paths"]["/review"]["post"]["requestBody"] = {
        "required": True,
        "content": {"application/json": {"schema": {"oneOf": forms}}},
    }

    (report,), parts = msgspec.json.schema_components([Report], ref_template=_SCHEMAS + "{name}")
    schemas.update(parts)
    schemas["Review"]["properties"]["report"]["anyOf"] = [report, {"type": "null"}]
    return document
