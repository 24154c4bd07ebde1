name: django
language: python
routes:
  guards: >-
    *auth.decorators.login_required* *auth.decorators.permission_required* *staff_member_required* *.LoginRequiredM* *.PermissionRequiredMixin*
    *auth.views.PasswordChange* *StaffuserRequiredMixin* *SuperuserRequiredMixin* *admin_view*
  harmless: >-
    *django.middleware.* *django.contrib.sessions.* *django.contrib.messages.* *django.contrib.sites.* *django.contrib.flatpages.*
    *django.contrib.redirects.* *django.contrib.auth.middleware.* *django.views.* *django.db.* *login_not_required* *whitenoise.*
    *compression_middleware.* *corsheaders.* *debug_toolbar.* *csp.* *django_prometheus.* *django_htmx.* *simple_history.*
    *allauth.account.middleware* *ratelimit* *typing.* *abc.*
  checks:
    - {name: has_perm, asks: true, ability: 1}
    - {name: has_perms, asks: true, ability: 1}
  reads_only: >-
    django.*.decorators.* django.decorators.*
