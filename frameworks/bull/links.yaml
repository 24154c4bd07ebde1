# A job goes to the processors of its queue's name. In Bull, a processor may also ask for the jobs of one name.
name: bull
language: typescript
imports: "bull bullmq @nestjs/bull @nestjs/bullmq"
types:
  queue: {is: bus, declared: Queue default.Queue, made_by: bull default, inert: '*', with: {named: 0, injected_by: InjectQueue}}
rules:
  - {on: queue, call: add addBulk upsertJobScheduler, do: publish, with: {about: 0}}
  - {on: queue, call: process, args: 1, do: subscribe, with: {target: 0, reason: &jobs processes the jobs of this queue}}
  - {on: queue, call: process, args: 2.., do: subscribe, with: {target: -1, about: 0, reason: *jobs}}
  - {call: Worker, do: subscribe, with: {key: 0, target: 1, reason: *jobs}}
  - {annotation: Processor, do: subscribe, with: {key: 0.name|0, runs: process, reason: *jobs}}
  - {annotation: Process, do: subscribe, with: {key: 0.name|0, within: Processor, about: 0.name|0, reason: *jobs}}
  - {annotation: OnQueue* OnGlobalQueue* OnWorkerEvent, do: enter, with: {as: listener}}
