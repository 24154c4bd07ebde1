# The classes of Django REST framework that a project extends, and the members that it uses in them.
name: drf
language: python
types:
  permission: {is: base, declared: rest_framework.permissions.BasePermission, with: {as: middleware, runs: has_permission has_object_permission}}
  authentication: {is: base, declared: rest_framework.authentication.*Authentication, with: {as: middleware, runs: authenticate* enforce_csrf get_model}}
  throttle: {is: base, declared: rest_framework.throttling.*Throttle, with: {as: middleware, runs: allow_request wait get_* parse_rate throttle_*}}
  pagination: {is: base, declared: rest_framework.pagination.*Pagination, with: {as: pagination, runs: paginate_queryset get_* to_html *code_cursor}}
  view:
    is: base
    declared: rest_framework.views.APIView
    with:
      runs: >-
        get post put patch delete head options dispatch initial initialize_request finalize_response handle_exception permission_denied throttled
        check_* perform_* determine_version get_authenticat* get_permissions get_throttles get_parser* get_renderer* get_exception_handler* get_view_*
  generic:
    is: base
    declared: rest_framework.generics.* rest_framework.viewsets.* rest_framework.mixins.*
    with:
      runs: >-
        get post put patch delete head options list create retrieve update partial_update destroy get_* perform_* filter_queryset paginate_queryset
        check_* initial* dispatch finalize_response handle_exception permission_denied throttled determine_version as_view setup
        queryset *_class *_classes lookup_* filter_backends *_fields ordering
  serializer:
    is: base
    declared: rest_framework.serializers.*Serializer
    with: {runs: validate validate_* get_* create update save is_valid to_representation to_internal_value run_valid* build_* many_init bind data errors fields}
