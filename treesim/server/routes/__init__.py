"""The routes. Their docstrings are the OpenAPI descriptions."""

from treesim.server.routes import index, jobs, pages

ROUTERS = jobs.router, index.router, pages.router
