# A job handles itself: dispatch(new Job) and Job::dispatch() run its method handle.
name: laravel
language: php
types:
  job:
    is: bus
    declared: Illuminate\Foundation\Bus\Dispatchable Illuminate\Foundation\Queue\Queueable
    inert: '*'
  bus:
    declared: >-
      Bus Illuminate\Support\Facades\Bus Illuminate\Bus\Dispatcher Illuminate\Contracts\Bus\Dispatcher
      Illuminate\Contracts\Bus\QueueingDispatcher Illuminate\Foundation\Bus\DispatchesJobs
    inert: '*'
rules:
  - call: dispatch dispatch_sync dispatch_now
    do: publish
    with: &job {channel: laravel-jobs, key: 0, runs: handle __invoke, reason: &bus "a job that Laravel's bus runs, now or from a queue"}
  - {on: bus, call: dispatch dispatchSync dispatchNow dispatchAfterResponse, do: publish, with: *job}
  - on: job
    call: dispatch dispatchSync dispatchNow dispatchIf dispatchUnless dispatchAfterResponse
    do: publish
    with: {channel: laravel-jobs, makes: true, runs: handle __invoke, reason: *bus}
