name: attrs
language: python
names:
  data_classes: attr.s attr.attrs attr.dataclass attr.define attr.frozen attrs.define attrs.frozen attrs.mutable
