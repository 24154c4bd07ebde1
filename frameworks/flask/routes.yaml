name: flask
language: python
routes:
  queries: >-
    run *errorhandler register_error_handler after_* teardown_* *context_processor *template_* *_context test_* before_first_request
    before_app_first_request *url_defaults *url_value_preprocessor open_*resource send_static_file get_send_file_max_age make_* url_for
    create_* select_jinja_autoescape auto_find_instance_path handle_* log_exception ensure_sync async_to_sync redirect wsgi_app
    iter_blueprints *dispatch_request preprocess_request process_response __init__
  guards: >-
    *.login_required* *.fresh_login_required* *.jwt_required* *flask_security.auth_required* *flask_security.auth_token_required*
    *.roles_required* *.roles_accepted* *.permissions_required*
  harmless: >-
    *flask_cors.* *flask_caching.* *flask_limiter.* *flask_wtf.* *flask_talisman.* *flasgger.* *webargs.* *flask.*
    *flask_restx.* *flask_restplus.* *flask_restful.* *flask_compress.* *flask_babel.* *flask_pydantic.* *flask_expects_json.* *prometheus_flask_exporter.*
  checks:
    - {name: verify_jwt_in_request, on: flask_jwt_extended, unless: optional}
