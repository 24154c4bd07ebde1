name: react-native
language: typescript
names:
  platforms:
    react-native: .native .ios .android .web
    expo: .native .ios .android .web
