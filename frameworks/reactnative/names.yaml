name: react-native
language: typescript
names:
  entry_fields: react-native
  platforms:
    react-native: .native .ios .android .web
    expo: .native .ios .android .web
