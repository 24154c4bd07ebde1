name: errchain
language: go
imports: github.com/hay-kot/httpkit/errchain
rules:
  - {call: New, hook: errchain.chain}
  - {call: HandlerFunc Middleware ErrorHandler AdaptMiddleware, do: adapt, with: {handler: 0}}
routes:
  marks: .New(
