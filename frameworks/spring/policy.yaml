name: spring
language: java
policy:
  # The context holds null before the anonymous filter has run, and after it a token that says it is authenticated.
  globals: {SecurityContextHolder: unsure}
  headers: firstheader
  mount_path: contextpath
