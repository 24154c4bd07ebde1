name: cron
language: go
imports: github.com/robfig/cron
rules:
  - {call: Cron.AddFunc New().AddFunc, do: enter, with: {as: job, target: 1, reason: a function that runs on a schedule}}
---
name: node-cron
language: typescript
imports: node-cron
rules:
  - {call: schedule default.schedule, do: enter, with: {as: job, target: 1, reason: a function that runs on a schedule}}
