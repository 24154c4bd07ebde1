name: nestjs
language: typescript
routes:
  extends: express
