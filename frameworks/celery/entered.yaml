name: celery
language: python
imports: celery dramatiq
types:
  task: {is: base, declared: Task, with: {as: job, runs: run before_start after_return on_*}}
rules:
  - {annotation: shared_task Celery().task actor, do: enter, with: {as: job, reason: a task that a worker runs}}
