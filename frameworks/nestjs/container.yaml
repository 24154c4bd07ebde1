name: nestjs
language: typescript
imports: "@nestjs/core @nestjs/common @nestjs/testing @nestjs/platform-express @nestjs/platform-fastify"
types:
  container:
    declared: ModuleRef TestingModule INestApplication INestApplicationContext INestMicroservice NestExpressApplication NestFastifyApplication
    made_by: NestFactory.create* *.compile *.createNestApplication *.select
    with: {named: moduleRef}
rules:
  - {on: container, call: get resolve create, do: instance, with: {class: 0}}
