# Its routes are read with Django's, in django/routing.
name: drf
language: python
routes:
  guards: >-
    *rest_framework.permissions.IsAuthenticated* *rest_framework.permissions.IsAdminUser* *rest_framework.permissions.DjangoModelPermissions*
    *rest_framework.permissions.DjangoObjectPermissions* *TokenHasScope* *TokenHasReadWriteScope*
  harmless: >-
    *rest_framework.decorators.* *rest_framework.mixins.* *rest_framework.generics.* *rest_framework.views.* *rest_framework.viewsets.*
    *permissions.AllowAny* *permissions.BasePermission* *drf_spectacular.utils* *drf_yasg.utils*
  reads_only: rest_framework.decorators.*
