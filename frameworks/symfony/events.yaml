# An event goes by the name that it is dispatched under, or else by its class.
name: symfony
language: php
imports: Symfony\Component\EventDispatcher Symfony\Contracts\EventDispatcher Psr\EventDispatcher
types:
  dispatcher: {is: bus, declared: EventDispatcherInterface EventDispatcher, inert: '*'}
  subscriber:
    declared: EventSubscriberInterface
    with: {channel: symfony-events, table: getSubscribedEvents, reason: &listens listens for this Symfony event}
rules:
  - {on: dispatcher, call: dispatch, do: publish, with: {channel: symfony-events, key: 1|.eventName|0|.event}}
  - {on: dispatcher, call: addListener, do: subscribe, with: {channel: symfony-events, key: 0, target: 1, runs: __invoke, reason: *listens}}
  - annotation: Attribute\AsEventListener
    do: subscribe
    with: {channel: symfony-events, key: 0|.event, method: 1|.method, runs: __invoke, each: on*, reason: *listens}
---
# A message goes to the handlers that take its class.
name: symfony
language: php
imports: Symfony\Component\Messenger
types:
  bus: {declared: MessageBusInterface MessageBus HandleTrait, inert: '*'}
  handler:
    is: subscriber
    declared: Handler\MessageHandlerInterface
    with: {channel: symfony-messages, runs: __invoke, reason: &handles "handles this message, now or from a queue"}
rules:
  - {on: bus, call: dispatch, do: publish, with: {channel: symfony-messages, key: 0|.message}}
  - {on: bus, call: handle, do: publish, with: {channel: symfony-messages, key: 0, sure: true}}
  - annotation: Attribute\AsMessageHandler
    do: subscribe
    with: {channel: symfony-messages, key: .handles, method: .method, runs: __invoke, reason: *handles}
---
name: symfony
language: php
imports: Symfony\Component\Console Symfony\Bundle\FrameworkBundle\Console
types:
  application: {is: bus, declared: Application Command\Command::getApplication, inert: '*'}
  command: {is: bus, declared: Command\Command, inert: '*'}
  named:
    is: subscriber
    declared: Command\Command
    with: {channel: symfony-commands, named: defaultName, each: &command execute __invoke interact initialize configure, reason: &called the console command of this name}
rules:
  - {on: application, call: find get, do: publish, with: {channel: symfony-commands, key: 0, sure: true}}
  - {on: command, call: setName, do: subscribe, with: {channel: symfony-commands, key: 0, each: *command, sure: true, reason: *called}, gives: self}
  - {on: command, call: setDescription setHelp setAliases setHidden addArgument addOption, gives: self}
  - {annotation: Attribute\AsCommand, do: subscribe, with: {channel: symfony-commands, key: 0|.name, each: *command, reason: *called}}
