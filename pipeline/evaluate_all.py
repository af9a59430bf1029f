"""EvaluateAll."""

from pipeline import parameters
from pipeline.goal import FileGoal
from treesim_tasks.planning.plan import Plan
from treesim_tasks.planning.planner import Planner


class EvaluateAll(FileGoal):
    """Evaluate models on data sets, and write reports/latest/."""

    datasets: str = parameters.text("data sets, suites or files, comma-separated (default: sts19)")
    models: str = parameters.text("presets or TOML files, comma-separated")

    def make_plan(self, planner: Planner) -> Plan:
        return planner.evaluation(self.request)
