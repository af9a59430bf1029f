"""What the routes share."""

from typing import Any

from fastapi import Request

from treesim.server.service import Service


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def are_single(*arguments: Any) -> bool:
    return not any(isinstance(argument, list) for argument in arguments)


def as_json(result: Any, **options: bool) -> Any:
    if isinstance(result, list):
        return [as_json(item, **options) for item in result]
    return None if result is None else result.to_dict(**options)
