# A command, a query or an event goes to the handlers of its class.
name: nestjs
language: typescript
imports: "@nestjs/cqrs"
types:
  bus: {declared: CommandBus QueryBus EventBus, inert: '*'}
rules:
  - {on: bus, call: execute publish publishAll, do: publish, with: {channel: nest-cqrs, key: 0, sure: true}}
  - {annotation: CommandHandler QueryHandler EventsHandler, do: subscribe, with: {channel: nest-cqrs, key: 0.., runs: execute handle}}
