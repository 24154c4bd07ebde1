name: pydantic
language: python
names:
  data_classes: pydantic.dataclasses.dataclass
