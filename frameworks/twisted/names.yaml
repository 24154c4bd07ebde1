name: twisted
language: python
names:
  keeps: twisted.internet.defer.inlineCallbacks
