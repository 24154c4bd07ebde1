name: django
language: python
routes:
  guards: >-
    *auth.decorators.login_required* *auth.decorators.permission_required* *staff_member_required* *.LoginRequiredM* *.PermissionRequiredMixin*
    *auth.views.PasswordChange* *StaffuserRequiredMixin* *SuperuserRequiredMixin* *admin_view*
    ninja.security.django_auth* ninja.security.*SessionAuth*
  harmless: >-
    *django.middleware.* *django.contrib.sessions.* *django.contrib.messages.* *django.contrib.sites.* *django.contrib.flatpages.*
    *django.contrib.redirects.* *django.contrib.auth.middleware.* *django.views.* *django.db.* *login_not_required* *whitenoise.*
    *compression_middleware.* *corsheaders.* *debug_toolbar.* *csp.* *django_prometheus.* *django_htmx.* *simple_history.*
    *allauth.account.middleware* *ratelimit* *typing.* *abc.*
    ninja.pagination.* *django.contrib.admindocs.middleware.* *django_browser_reload.* *django_structlog.* *django_guid.* *log_request_id.* *silk.*
    *crum.* *django_currentuser.* *auditlog.middleware.* *reversion.middleware.* *waffle.middleware.* *axes.middleware.*
    *django_otp.middleware.* *django_user_agents.* *django_permissions_policy.* *social_django.middleware.*
    *oauth2_provider.middleware.OAuth2TokenMiddleware* *hijack.middleware.* *wagtail.contrib.redirects.middleware.*
  checks:
    - {name: has_perm, asks: true, ability: 1}
    - {name: has_perms, asks: true, ability: 1}
  reads_only: >-
    django.*.decorators.* django.decorators.*
