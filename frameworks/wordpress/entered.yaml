# WP-CLI runs the public methods of a command, and WP-Cron the hooks that are scheduled.
name: wordpress
language: php
types:
  command: {is: base, declared: WP_CLI_Command, with: {as: command, runs: '*'}}
rules:
  - {call: wp_schedule_event, do: enter, with: {as: job}}
