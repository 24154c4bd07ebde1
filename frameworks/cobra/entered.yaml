name: cobra
language: go
imports: github.com/spf13/cobra
rules:
  - {call: Command.AddCommand, do: enter, with: {as: command, reason: commands are added to the command line here}}
