name: flask
language: python
names:
  proxies: flask.g flask.current_app flask_login.current_user
  holders: flask.request
