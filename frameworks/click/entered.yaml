name: click
language: python
imports: click typer
rules:
  - {annotation: command group *.command *.group Typer().callback, do: enter, with: {as: command, reason: a command of the command line}}
