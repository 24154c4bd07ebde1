name: django
language: python
policy:
  # request.user is an AnonymousUser, which is true and is not None.
  anonymous: user auser
