# A task runs when it is queued through its function, or through its name: by default, the module and the function.
name: celery
language: python
imports: celery
types:
  task: {is: bus, made_by: shared_task task *.task, inert: '*'}
  app: {is: bus, declared: Celery app.Celery current_app, inert: '*'}
rules:
  - on: task
    call: delay apply_async apply delay_on_commit apply_async_on_commit s si signature subtask map starmap chunks
    do: publish
    with: {reason: &task "a task that Celery runs, now or from a queue"}
  - {on: app, call: send_task signature, do: publish, with: &named {key: 0|.name, sure: true, reason: *task}}
  - {call: signature subtask execute.send_task, do: publish, with: *named}
  - {annotation: shared_task task *.task, do: subscribe, with: {key: .name, by_name: true, reason: *task}}
  - {annotation: signals.*.connect *.on_after_configure.connect *.on_after_finalize.connect, do: enter, with: {as: listener}}
