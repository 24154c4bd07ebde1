# What Flask runs around a request, beside the steps of a policy.
name: flask
language: python
imports: flask
rules:
  - annotation: >-
      Flask().after_request Flask().teardown_request Flask().teardown_appcontext Flask().errorhandler Flask().context_processor
      Blueprint().after_request Blueprint().after_app_request Blueprint().teardown_request Blueprint().teardown_app_request
      Blueprint().errorhandler Blueprint().app_errorhandler Blueprint().context_processor Blueprint().app_context_processor
    do: enter
    with: {as: request_hook, reason: Flask runs this around a request}
