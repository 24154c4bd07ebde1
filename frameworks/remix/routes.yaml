# Remix, and React Router as a framework, which is its successor.
name: remix
language: typescript
file_routes:
  packages: "@remix-run/dev @remix-run/node @react-router/dev @react-router/node"
  configs: react-router.config remix.config
  shared: vite.config
  signs: ["@react-router/dev/config"]
  base_path: basename
  moves: remix.routes remix.presets
policy:
  own: {all: true, request_first: true}
  requests: args *functionargs loaderargs actionargs
  path_and_query: "!url"
