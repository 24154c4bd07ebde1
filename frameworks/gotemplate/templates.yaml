name: html/template
language: go
rules:
  - {call: ExecuteTemplate, do: render, with: {template: 1, values: 2, callee: '*template.*'}}
  - {call: Lookup, args: 1, do: render, with: {template: 0, callee: '*/template.*'}}
  # Gin and Echo take a status first. Fiber, and most programs' own wrappers, take the name first.
  - {call: HTML Render, args: 3, do: render, with: {template: 1, values: 2, callee: '*gin-gonic/gin* *labstack/echo*'}}
  - {call: Render, args: 1.., do: render, with: {template: 0, values: 1, callee: '*gofiber/fiber*'}}
