name: zope
language: python
names:
  keeps: zope.interface.implementer
