name: quartz
language: java
types:
  job: {is: base, declared: org.quartz.Job org.springframework.scheduling.quartz.QuartzJobBean, with: {as: job, runs: execute executeInternal}}
