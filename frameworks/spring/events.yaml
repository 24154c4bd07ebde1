# A listener takes the events of its parameter's type, or of the classes that its annotation lists.
name: spring
language: java
imports: >-
  org.springframework.context org.springframework.context.event org.springframework.context.support org.springframework.web.context
  org.springframework.transaction.event org.springframework.modulith.events
types:
  bus: {declared: ApplicationEventPublisher ApplicationEventMulticaster *ApplicationContext, inert: '*'}
  listener:
    is: subscriber
    declared: ApplicationListener
    with: {channel: spring-events, runs: onApplicationEvent, reason: &listens listens for this Spring event}
rules:
  - {on: bus, call: publishEvent multicastEvent, do: publish, with: {channel: spring-events, key: 0}}
  - annotation: EventListener TransactionalEventListener ApplicationModuleListener
    do: subscribe
    with: {channel: spring-events, key: 0|.value|.classes, reason: *listens}
