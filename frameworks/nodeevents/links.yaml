# An event of one class of emitter does not reach the listeners of another. Nest's emitter is an EventEmitter2.
name: node-events
language: typescript
imports: "events node:events eventemitter2 eventemitter3 @nestjs/event-emitter"
types:
  emitter: {is: bus, declared: EventEmitter EventEmitter2 default.EventEmitter, made_by: events node:events eventemitter2 eventemitter3 default, inert: '*'}
rules:
  - {on: emitter, call: emit emitAsync, do: publish, with: {key: 0, about: self}}
  - on: emitter
    call: on once addListener prependListener prependOnceListener
    do: subscribe
    with: {key: 0, target: 1, about: self, sure: true, reason: &listens listens for this event of an emitter}
  - {annotation: OnEvent, do: subscribe, with: {key: 0, reason: *listens}}
