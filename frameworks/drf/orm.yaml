# Its serializers and views are read with Django's models, in django/models.
name: drf
language: python
model_classes:
  - extends: "*ModelSerializer"
    meta: true
    saves: true
    attributes: fields exclude
    ignores: read_only_fields extra_kwargs
    declared: {field: "*Field *Serializer", but: SerializerMethodField HiddenField, path: source, unless: write_only}
    holds: instance
    row_params: {update: 1, to_representation: 1}
  - extends: rest_framework.generics.* rest_framework.viewsets.*
    lookups: filterset_fields filter_fields search_fields ordering_fields ordering lookup_field
    queries: get_queryset filter_queryset
    fetches: get_object
  - extends: rest_framework.views.APIView
