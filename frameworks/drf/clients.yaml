# A router names a view set's routes thing-list and thing-detail.
name: drf
language: python
clients:
  actions: {list: create, detail: retrieve update partial_update destroy}
