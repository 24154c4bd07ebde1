name: commander
language: typescript
imports: "commander yargs @oclif/core"
types:
  command: {is: base, declared: CommandModule, with: {as: command, runs: handler builder}}
  oclif: {is: base, declared: Command, with: {as: command, runs: run init catch finally}}
rules:
  - {call: Command()*.action program*.action, do: enter, with: {as: command, target: 0, reason: a command of the command line}}
