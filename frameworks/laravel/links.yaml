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
  pending: {is: bus, declared: Illuminate\Bus\Batch Illuminate\Bus\PendingBatch, made_by: dispatch Illuminate\*::dispatch Illuminate\*::batch, inert: '*'}
  queue:
    is: bus
    declared: >-
      Queue Illuminate\Support\Facades\Queue Illuminate\Contracts\Queue\Queue
      Schedule Illuminate\Support\Facades\Schedule Illuminate\Console\Scheduling\Schedule
    inert: '*'
rules:
  - call: dispatch dispatch_sync dispatch_now
    do: publish
    with: &job {channel: laravel-jobs, key: 0, runs: handle __invoke, reason: &bus "a job that Laravel's bus runs, now or from a queue"}
  - {on: bus, call: dispatch dispatchSync dispatchNow dispatchAfterResponse, do: publish, with: *job}
  - {on: bus, call: chain batch, do: publish, with: &surely {channel: laravel-jobs, key: 0, runs: handle __invoke, sure: true, reason: *bus}}
  - {on: job, call: withChain chain prependToChain appendToChain, do: publish, with: *surely}
  - {on: pending, call: chain add, do: publish, with: *surely}
  - {on: queue, call: push bulk job, do: publish, with: *surely}
  - {on: queue, call: later pushOn, do: publish, with: {channel: laravel-jobs, key: 1, runs: handle __invoke, sure: true, reason: *bus}}
  - {on: queue, call: call, do: enter, with: {as: job, target: 0, runs: __invoke, reason: run by Laravel's scheduler}}
  - on: job
    call: dispatch dispatchSync dispatchNow dispatchIf dispatchUnless dispatchAfterResponse withChain
    do: publish
    with: {channel: laravel-jobs, makes: true, runs: handle __invoke, reason: *bus}
---
# Events. A listener is listed in a provider, registered by a call, or found in a folder by the type that it takes.
name: laravel
language: php
types:
  event: {is: bus, declared: Illuminate\Foundation\Events\Dispatchable, inert: '*'}
  dispatcher:
    is: bus
    declared: Event Illuminate\Support\Facades\Event Illuminate\Events\Dispatcher Illuminate\Contracts\Events\Dispatcher
    inert: '*'
  provider:
    is: subscriber
    declared: Illuminate\Foundation\Support\Providers\EventServiceProvider
    with: {channel: laravel-events, table: listen, runs: handle __invoke, reason: &listens listens for this Laravel event}
  subscriber: {with: {channel: laravel-events, table: subscribe, reason: *listens}}
  discovered: {is: subscriber, with: {channel: laravel-events, under: '*/Listeners/*', each: handle* __invoke, reason: *listens}}
rules:
  - {call: event broadcast, do: publish, with: &event {channel: laravel-events, key: 0}}
  - {on: dispatcher, call: dispatch, do: publish, with: *event}
  - {on: dispatcher, call: until push, do: publish, with: {channel: laravel-events, key: 0, sure: true}}
  - {on: event, call: dispatch dispatchIf dispatchUnless broadcast, do: publish, with: {channel: laravel-events, makes: true}}
  - {on: dispatcher, call: listen, args: 2, do: subscribe, with: {channel: laravel-events, key: 0, target: 1, runs: handle __invoke, reason: *listens}}
  - {on: dispatcher, call: listen, args: 1, do: subscribe, with: {channel: laravel-events, key: 1, target: 0, sure: true, reason: *listens}}
---
# A model's events. The keys are what is done to a row, and each event listens to those that raise it.
name: laravel
language: php
types:
  model:
    is: bus
    declared: Illuminate\Database\Eloquent\Model Illuminate\Foundation\Auth\User Illuminate\Database\Eloquent\Relations\*Pivot
    inert: '*'
  query:
    is: bus
    declared: Illuminate\Database\Eloquent\Builder Illuminate\Database\Eloquent\Relations\*
    made_by: Illuminate\Database\Eloquent\*::* Illuminate\Foundation\Auth\User::*
    inert: '*'
rules:
  - {on: model, call: save saveOrFail, do: publish, with: {channel: eloquent, keys: save, about: self}}
  - {on: model query, call: push updateOrCreate saveMany, do: publish, with: {channel: eloquent, keys: save, about: self, sure: true}}
  - {on: query, call: save, args: 1, do: publish, with: {channel: eloquent, keys: save, about: self, sure: true}}
  - {on: model query, call: create forceCreate createMany firstOrCreate createOrFirst, do: publish, with: {channel: eloquent, keys: create, about: self, sure: true}}
  - {on: model, call: update updateOrFail touch, do: publish, with: {channel: eloquent, keys: update, about: self}}
  - {on: model, call: delete deleteOrFail destroy, do: publish, with: {channel: eloquent, keys: delete, about: self}}
  - {on: model, call: forceDelete forceDestroy, do: publish, with: {channel: eloquent, keys: purge, about: self}}
  - {on: model, call: restore, do: publish, with: {channel: eloquent, keys: restore, about: self}}
  - {on: model, call: replicate, do: publish, with: {channel: eloquent, keys: replicate, about: self}}
  - {on: model, call: saving saved, args: 1, do: subscribe, with: {channel: eloquent, keys: save create update restore, about: self, target: 0, runs: handle, sure: true, reason: &runs runs on this event of the model}}
  - {on: model, call: observe, do: subscribe, with: {channel: eloquent, keys: save create update restore, about: self, target: 0, each: saving saved, sure: true, reason: *runs}}
  - {annotation: ObservedBy, do: subscribe, with: {channel: eloquent, keys: save create update restore, about: self, target: 0, each: saving saved, reason: *runs}}
  - {on: model, call: creating created, args: 1, do: subscribe, with: {channel: eloquent, keys: save create, about: self, target: 0, runs: handle, sure: true, reason: *runs}}
  - {on: model, call: observe, do: subscribe, with: {channel: eloquent, keys: save create, about: self, target: 0, each: creating created, sure: true, reason: *runs}}
  - {annotation: ObservedBy, do: subscribe, with: {channel: eloquent, keys: save create, about: self, target: 0, each: creating created, reason: *runs}}
  - {on: model, call: updating updated, args: 1, do: subscribe, with: {channel: eloquent, keys: save update restore, about: self, target: 0, runs: handle, sure: true, reason: *runs}}
  - {on: model, call: observe, do: subscribe, with: {channel: eloquent, keys: save update restore, about: self, target: 0, each: updating updated, sure: true, reason: *runs}}
  - {annotation: ObservedBy, do: subscribe, with: {channel: eloquent, keys: save update restore, about: self, target: 0, each: updating updated, reason: *runs}}
  - {on: model, call: deleting deleted, args: 1, do: subscribe, with: {channel: eloquent, keys: delete purge, about: self, target: 0, runs: handle, sure: true, reason: *runs}}
  - {on: model, call: observe, do: subscribe, with: {channel: eloquent, keys: delete purge, about: self, target: 0, each: deleting deleted, sure: true, reason: *runs}}
  - {annotation: ObservedBy, do: subscribe, with: {channel: eloquent, keys: delete purge, about: self, target: 0, each: deleting deleted, reason: *runs}}
  - {on: model, call: trashed softDeleted, args: 1, do: subscribe, with: {channel: eloquent, keys: delete, about: self, target: 0, runs: handle, sure: true, reason: *runs}}
  - {on: model, call: observe, do: subscribe, with: {channel: eloquent, keys: delete, about: self, target: 0, each: trashed softDeleted, sure: true, reason: *runs}}
  - {annotation: ObservedBy, do: subscribe, with: {channel: eloquent, keys: delete, about: self, target: 0, each: trashed softDeleted, reason: *runs}}
  - {on: model, call: forceDeleting forceDeleted, args: 1, do: subscribe, with: {channel: eloquent, keys: purge, about: self, target: 0, runs: handle, sure: true, reason: *runs}}
  - {on: model, call: observe, do: subscribe, with: {channel: eloquent, keys: purge, about: self, target: 0, each: forceDeleting forceDeleted, sure: true, reason: *runs}}
  - {annotation: ObservedBy, do: subscribe, with: {channel: eloquent, keys: purge, about: self, target: 0, each: forceDeleting forceDeleted, reason: *runs}}
  - {on: model, call: restoring restored, args: 1, do: subscribe, with: {channel: eloquent, keys: restore, about: self, target: 0, runs: handle, sure: true, reason: *runs}}
  - {on: model, call: observe, do: subscribe, with: {channel: eloquent, keys: restore, about: self, target: 0, each: restoring restored, sure: true, reason: *runs}}
  - {annotation: ObservedBy, do: subscribe, with: {channel: eloquent, keys: restore, about: self, target: 0, each: restoring restored, reason: *runs}}
  - {on: model, call: replicating, args: 1, do: subscribe, with: {channel: eloquent, keys: replicate, about: self, target: 0, runs: handle, sure: true, reason: *runs}}
  - {on: model, call: observe, do: subscribe, with: {channel: eloquent, keys: replicate, about: self, target: 0, each: replicating, sure: true, reason: *runs}}
  - {annotation: ObservedBy, do: subscribe, with: {channel: eloquent, keys: replicate, about: self, target: 0, each: replicating, reason: *runs}}
  - {on: model, call: observe retrieved, do: enter, with: {as: listener, target: 0, runs: retrieved}}
---
# Notifications and mailables say themselves what is sent.
name: laravel
language: php
types:
  notifiable:
    is: bus
    declared: Illuminate\Notifications\Notifiable Illuminate\Notifications\RoutesNotifications Illuminate\Notifications\AnonymousNotifiable
    made_by: '*Notification::route*'
    inert: '*'
  notifier: {is: bus, declared: Notification Illuminate\Support\Facades\Notification Illuminate\Contracts\Notifications\Dispatcher, inert: '*'}
  mailer:
    is: bus
    declared: Mail Illuminate\Support\Facades\Mail Illuminate\Contracts\Mail\Mailer Illuminate\Mail\Mailer Illuminate\Mail\PendingMail
    inert: '*'
rules:
  - {on: notifiable, call: notify notifyNow, do: publish, with: {channel: laravel-mail, key: 0, each: &notifies via to* shouldSend, reason: &sent a notification that Laravel sends}}
  - {on: notifier, call: send sendNow, do: publish, with: {channel: laravel-mail, key: 1, each: *notifies, sure: true, reason: *sent}}
  - {on: mailer, call: to cc bcc locale mailer, gives: self}
  - on: mailer
    call: send sendNow queue
    args: 1
    do: publish
    with: {channel: laravel-mail, key: 0, each: &mails content build envelope attachments headers, sure: true, reason: &mailed a mailable that Laravel sends}
  - {on: mailer, call: later, do: publish, with: {channel: laravel-mail, key: 1, each: *mails, sure: true, reason: *mailed}}
---
# An Artisan command is called by the first word of its signature, or by its class.
name: laravel
language: php
types:
  artisan: {is: bus, declared: Artisan Illuminate\Support\Facades\Artisan Illuminate\Contracts\Console\Kernel Illuminate\Foundation\Console\Kernel, inert: '*'}
  caller: {is: bus, declared: Illuminate\Console\Command, inert: '*'}
  test: {is: bus, declared: Illuminate\Foundation\Testing\TestCase Orchestra\Testbench\TestCase, inert: '*'}
  schedule: {is: bus, declared: Schedule Illuminate\Support\Facades\Schedule Illuminate\Console\Scheduling\Schedule, inert: '*'}
  command:
    is: subscriber
    declared: Illuminate\Console\Command
    with: {channel: artisan, named: signature name, runs: handle __invoke, reason: &called the Artisan command of this name}
rules:
  - {on: artisan caller, call: call queue callSilent callSilently, do: publish, with: &command {channel: artisan, key: 0, first_word: true, runs: handle __invoke, sure: true, reason: *called}}
  - {on: schedule, call: command, do: publish, with: *command}
  - {on: test, call: artisan, do: publish, with: {channel: artisan, key: 0, first_word: true, runs: handle __invoke, reason: *called}}
  - {on: artisan, call: command, do: subscribe, with: {channel: artisan, key: 0, first_word: true, target: 1, sure: true, reason: *called}}
  - {annotation: AsCommand Signature, do: subscribe, with: {channel: artisan, key: 0|.name, first_word: true, runs: handle, reason: *called}}
