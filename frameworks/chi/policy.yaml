name: chi
language: go
policy:
  leftovers: "*/jwtauth.FromContext */jwtauth/v5.FromContext"
