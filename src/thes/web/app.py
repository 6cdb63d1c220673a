"""The explorer's ASGI application: the page, its static files, and the JSON API."""

import inspect
import json
import mimetypes
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter, ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from thes.errors import ThesError, UsageError
from thes.query.errors import WordError
from thes.query.thesaurus import Thesaurus
from thes.review.decisions import Decisions
from thes.web.access import AccessPolicy
from thes.web.api import HANDLERS, Handler
from thes.web.api.context import ApiContext, JsonObject
from thes.web.downloads import make_table_response
from thes.web.security import SecurityMiddleware

STATIC_DIRECTORY = Path(__file__).parent / "static"
_parse_body = TypeAdapter(JsonObject).validate_json
_FORBIDDEN_MESSAGE = (
    "Only the account that started `thes serve` may use this explorer. If that is you, open the "
    "link with the token that it printed, or restart it with --require-token to get one."
)


def create_app(
    thesaurus: Thesaurus,
    decisions: Decisions,
    access_policy: AccessPolicy | None = None,
    other_thesaurus: Thesaurus | None = None,
) -> ASGIApp:
    """Create the application. `access_policy` covers /api/, the only route with user data."""
    access_policy = access_policy or AccessPolicy()
    # Windows reads this MIME type from its registry, where a wrong value breaks ES modules.
    mimetypes.add_type("text/javascript", ".js")
    context = ApiContext(thesaurus, decisions, other_thesaurus)
    view_names = [path.stem for path in (STATIC_DIRECTORY / "views").glob("*.js")]
    routes = [
        *(
            _create_api_route(method, path, partial(handler, context), access_policy)
            for (method, path), handler in HANDLERS.items()
        ),
        *(Route(f"/{view_name}", _serve_page) for view_name in ("", *view_names)),
        Mount("/static", StaticFiles(directory=STATIC_DIRECTORY)),
    ]
    app = Starlette(routes=routes, exception_handlers={ThesError: _make_error_response})
    return SecurityMiddleware(app)


async def _serve_page(request: Request) -> Response:
    return FileResponse(STATIC_DIRECTORY / "index.html")


def _create_api_route(
    method: str, path: str, handler: Handler, access_policy: AccessPolicy
) -> Route:
    parameter_names = inspect.signature(handler).parameters.keys()
    validated_handler = validate_call(handler)

    def create_response(params: JsonObject) -> Response:
        arguments = {name: params[name] for name in parameter_names if params.get(name)}
        result = validated_handler(**arguments)
        if isinstance(result, Response):
            return result
        if not params.get("download"):
            return _make_json_response(result)
        table = params.get("table") or "rows"
        if not isinstance(result.get(table), list | tuple):
            raise UsageError(f"{path} has no table {table!r} to download.")
        name = path.removeprefix("/api/") if table == "rows" else table
        return make_table_response(result[table], name, params["download"])

    async def handle_request(request: Request) -> Response:
        if not access_policy.is_authorized(request):
            return _make_json_response({"message": _FORBIDDEN_MESSAGE}, 403)
        try:
            params = {**request.query_params, **_parse_body(await request.body() or b"{}")}
            return await run_in_threadpool(create_response, params)
        except ValidationError as error:
            raise _make_parameter_error(error) from error

    return Route(path, handle_request, methods=[method])


def _make_parameter_error(error: ValidationError) -> UsageError:
    details = error.errors()[0]
    name = details["loc"][0] if details["loc"] else "body"
    if details["type"] == "missing_argument":
        return UsageError(f"The URL parameter {name!r} is missing. Add it, or search for a word.")
    return UsageError(f"Invalid URL parameter {name}={details['input']!r}. {details['msg']}.")


def _make_error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, WordError):
        return _make_json_response({"message": str(error), "suggestions": error.suggestions}, 404)
    status_code = 400 if isinstance(error, UsageError) else 409
    return _make_json_response({"message": str(error)}, status_code)


def _make_json_response(body: JsonObject, status_code: int = 200) -> Response:
    # JSONResponse cannot encode the surrogate escapes of a file name that is not UTF-8.
    return Response(json.dumps(body, default=vars), status_code, media_type="application/json")
