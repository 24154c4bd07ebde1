name: spring
language: java
imports: org.springframework
types:
  container: {declared: "*ApplicationContext *BeanFactory", made_by: "*SpringApplication*.run", with: {named: "*ontext ctx *eanFactory"}}
rules:
  - {on: container, call: getBean, args: 2, do: instance, with: {class: 1}}
  - {on: container, call: getBean, do: instance, with: {class: 0}}
