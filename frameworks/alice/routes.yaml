name: alice
language: go
imports: github.com/justinas/alice
rules:
  - {call: New, hook: alice.chain}
