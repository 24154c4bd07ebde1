name: pytest
language: python
names:
  keeps: pytest.mark.*
